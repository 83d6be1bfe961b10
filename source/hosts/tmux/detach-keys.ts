import {tmux, tryTmux} from './command.js';

type KeyBinding = {table: string; key: string; command: string};

const spellKey = (key: string) =>
	key
		.replace('C-', 'ctrl+')
		.replace('M-', 'alt+')
		.replace(/^\\(?=.)/, '');

function parseBindings(lines: string[]): KeyBinding[] {
	return lines.flatMap(line => {
		const [, table, key, command] = /^bind-key\s+(?:-r\s+)?-T (prefix|root)\s+(\S+)\s+(.*)$/.exec(line) ?? [];
		return table && key && command ? [{table, key, command: command.trim()}] : [];
	});
}

function findKeys(command: string, prefix: string, bindings: KeyBinding[]): string | undefined {
	const usable = bindings.filter(({table}) => table === 'root' || prefix !== 'None');
	const binding = usable.find(each => each.command === command);
	if (!binding) return undefined;
	return binding.table === 'root' ? spellKey(binding.key) : `${spellKey(prefix)} ${spellKey(binding.key)}`;
}

/** How to run a tmux command under the user's own bindings, since Forkline adds none. */
export async function describeKeys(socket: string, pane: string, command: string): Promise<string> {
	const printed = await tmux(socket, ['display-message', '-p', '-t', pane, '#{prefix}'], ['list-keys']);
	const [prefix = 'C-b', ...lines] = printed.split('\n');
	const bindings = parseBindings(lines);
	const keys = findKeys(command, prefix, bindings);
	if (keys) return keys;
	const promptKeys = findKeys('command-prompt', prefix, bindings);
	return promptKeys ? `${promptKeys} ${command}` : `"tmux ${command}" in another terminal`;
}

/** Whether a client is known to be looking at the tmux session that this process runs in. */
export async function isPaneInSight(): Promise<boolean> {
	const pane = process.env.TMUX_PANE;
	if (!pane) return false;
	const clients = await tryTmux(undefined, ['display-message', '-p', '-t', pane, '#{session_attached}']);
	return clients.ok && Number(clients.value) > 0;
}
