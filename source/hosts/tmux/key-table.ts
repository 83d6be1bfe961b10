// The key table of Forkline's sessions. It takes the place of tmux's root table there, and the prefix works as ever.
import {nameKeys, type OwnKeys, type Sequence} from './own-keys.js';
import {type Command, writeScript} from './script.js';
import type {PaneFacts} from './server.js';

export const keyTable = 'forkline';

/** This option is set on an agent's pane, and on no pane that the user adds. */
export const agentMark = '@forkline-agent';

/** The table in which the key that follows a first one is looked up. */
const tableAfter = (first: string) => `${keyTable}-${first.replace(/[^\w-]/, sign => String(sign.charCodeAt(0)))}`;

/** In any other pane, the key is sent on as it is. */
function bindForAgent(key: string, command: Command): Command {
	const isForAgent = `#{?pane_in_mode,,#{${agentMark}}}`;
	return ['bind-key', '-T', keyTable, key, 'if-shell', '-F', isForAgent, command, ['send-keys', key]];
}

function bindSequence([first, second]: Sequence, command: Command): Command[] {
	const onFirst = second ? ['switch-client', '-T', tableAfter(first)] : command;
	// A shell in a pane that the user has added needs its ctrl+z.
	const start = first === 'C-z' ? bindForAgent(first, onFirst) : ['bind-key', '-T', keyTable, first, ...onFirst];
	return second ? [start, ['bind-key', '-T', tableAfter(first), second, ...command]] : [start];
}

/** Ctrl may still be held for a second key. On a layout with another script, only that gives a Latin letter. */
const withCtrlHeld = (sequences: Sequence[]) =>
	sequences.flatMap(([first, second = '']): Sequence[] => (/^[a-z]$/.test(second) ? [[first, `C-${second}`]] : []));

/** The script that makes the table anew. It holds a copy of the root table, which has the mouse and the user's keys. */
export function writeKeyTable({bindings}: PaneFacts, keys: OwnKeys, goBack: Command, goNext: Command): string {
	const earlier = new Set(bindings.map(({table}) => table).filter(table => `${table}-`.startsWith(`${keyTable}-`)));
	const clear = [...earlier].map(table => ['unbind-key', '-a', '-T', table]);
	const forAgent = [
		bindForAgent('C-z', ['display-message', `The session keeps running. ${nameKeys(keys.back).long} leaves it.`]),
		// A terminal may report shift+enter though tmux would not pass it on. Agents take ctrl+j for a new line.
		bindForAgent('S-Enter', ['send-keys', 'C-j']),
	];
	const copies = bindings
		.filter(({table}) => table === 'root')
		.map(({line}) => `${line.replace('-T root', `-T ${keyTable}`)}\n`);
	const bind = (back: Sequence[], next: Sequence[]) => [
		...back.flatMap(sequence => bindSequence(sequence, goBack)),
		...next.flatMap(sequence => bindSequence(sequence, goNext)),
	];
	const own = [...bind(withCtrlHeld(keys.back), withCtrlHeld(keys.next)), ...bind(keys.back, keys.next)];
	return [writeScript([...clear, ...forAgent]), ...copies, writeScript(own)].join('');
}
