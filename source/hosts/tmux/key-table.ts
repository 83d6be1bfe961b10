// The key table of Forkline's sessions. It takes the place of tmux's root table there, and the prefix works as ever.
import {takesKey} from './detach-keys.js';
import {type Command, writeScript} from './script.js';
import type {PaneFacts} from './server.js';

export const keyTable = 'forkline';

/** This option is set on an agent's pane, and on no pane that the user adds. */
export const agentMark = '@forkline-agent';

/** Neither Claude Code nor a shell uses these. */
const spareKeys = ['F12', 'F9', 'F8', 'F7', 'F6'];

/** The way back, and the key to the next session that wants the user, if a key is left for that. */
export type OwnKeys = {back: string; next?: string};

/** The first keys that are free in the user's own bindings, and in those of another tmux around the terminal. */
export function chooseKeys(facts: PaneFacts, outer: PaneFacts | undefined): OwnKeys {
	const usersOwn = {...facts, 'key-table': 'root'};
	const isFree = (key: string) => !takesKey(key, usersOwn) && !(outer && takesKey(key, outer));
	const [back = 'F12', next] = spareKeys.filter(isFree);
	return {back, next};
}

/** In any other pane, the key is sent on as it is. */
function bindForAgent(key: string, command: Command): Command {
	const isForAgent = `#{?pane_in_mode,,#{${agentMark}}}`;
	return ['bind-key', '-T', keyTable, key, 'if-shell', '-F', isForAgent, command, ['send-keys', key]];
}

/** The script that makes the table anew. It holds a copy of the root table, which has the mouse and the user's keys. */
export function writeKeyTable({bindings}: PaneFacts, keys: OwnKeys, goBack: Command, goNext: Command): string {
	const isThere = bindings.some(({table}) => table === keyTable);
	const clear = isThere ? [['unbind-key', '-a', '-T', keyTable]] : [];
	const forAgent = [
		bindForAgent('C-z', ['display-message', `The session keeps running. ${keys.back} leaves it.`]),
		// A terminal may report shift+enter though tmux would not pass it on. Agents take ctrl+j for a new line.
		bindForAgent('S-Enter', ['send-keys', 'C-j']),
	];
	const copies = bindings
		.filter(({table}) => table === 'root')
		.map(({line}) => `${line.replace('-T root', `-T ${keyTable}`)}\n`);
	const back = ['bind-key', '-T', keyTable, keys.back, ...goBack];
	const next = keys.next ? [['bind-key', '-T', keyTable, keys.next, ...goNext]] : [];
	return [writeScript([...clear, ...forAgent]), ...copies, writeScript([back, ...next])].join('');
}
