// The way back from a session in the user's own tmux session, where Forkline binds no key.
import {tryTmux} from './command.js';
import type {PaneFacts} from './server.js';

export const spellKey = (key: string) => key.replace('C-', 'ctrl+').replace('M-', 'alt+').replace('Space', 'space');

function findKeys(command: string, {prefix, bindings}: PaneFacts): string[] | undefined {
	const usable = bindings.filter(({table}) => table === 'root' || (table === 'prefix' && prefix !== 'None'));
	const binding = usable.find(each => each.command === command);
	if (!binding) return undefined;
	return binding.table === 'root' ? [binding.key] : [prefix, binding.key];
}

/** Whether a tmux acts on the key itself, so that the program in its pane never gets it. */
export const takesKey = (key: string, facts: PaneFacts) =>
	key === facts.prefix ||
	key === facts.prefix2 ||
	facts.bindings.some(binding => binding.table === facts['key-table'] && binding.key === key);

/** The keys that get these through a tmux around the terminal, if any do. */
function passThrough(keys: string[], outer: PaneFacts): string[] | undefined {
	const sendPrefix = findKeys('send-prefix', outer);
	const canPass = (key: string) => !takesKey(key, outer) || (key === outer.prefix && sendPrefix !== undefined);
	if (!keys.every(canPass)) return undefined;
	return keys.flatMap(key => (key === outer.prefix && sendPrefix ? sendPrefix : [key]));
}

/** How to run a tmux command under the user's own bindings. `outer` is another tmux, which sees each key first. */
export function describeKeys(command: string, facts: PaneFacts, outer?: PaneFacts): string {
	function spell(wanted: string): string | undefined {
		const keys = findKeys(wanted, facts);
		const pressed = keys && outer ? passThrough(keys, outer) : keys;
		return pressed?.map(spellKey).join(' ');
	}
	const keys = spell(command);
	if (keys) return keys;
	const promptKeys = spell('command-prompt');
	return promptKeys ? `${promptKeys} ${command}` : `"tmux ${command}" in another terminal`;
}

/** Whether a client is known to be looking at the pane that this process runs in. */
export async function isPaneInSight(): Promise<boolean> {
	const pane = process.env.TMUX_PANE;
	if (!pane) return false;
	const format = '#{session_attached} #{window_active} #{pane_active}';
	const sight = await tryTmux(undefined, ['display-message', '-p', '-t', pane, format]);
	return sight.ok && /^[1-9]\d* 1 1$/m.test(sight.value);
}
