import {tmux} from './command.js';

const spelled = (key: string) =>
	key
		.replace('C-', 'ctrl+')
		.replace('M-', 'alt+')
		.replace(/^\\(?=.)/, '');

/** The keys that run a tmux command under the user's own bindings, since Forkline adds none. */
export function keysFor(command: string, prefix: string, bindings: string): string {
	const found = bindings
		.split('\n')
		.map(line => /^bind-key\s+(?:-r\s+)?-T (prefix|root)\s+(\S+)\s+(.*)$/.exec(line))
		.filter(match => match !== null);
	const keyOf = (wanted: string) => {
		const [, table, key] =
			found.find(match => match[3]?.trim() === wanted && (match[1] === 'root' || prefix !== 'None')) ?? [];
		return key && (table === 'root' ? spelled(key) : `${spelled(prefix)} ${spelled(key)}`);
	};
	const prompt = keyOf('command-prompt');
	return keyOf(command) ?? (prompt ? `${prompt} ${command}` : `"tmux ${command}" in another terminal`);
}

export async function wayBack(socket: string, pane: string, command: string): Promise<string> {
	const [prefix = 'C-b', ...bindings] = (
		await tmux(socket, ['display-message', '-p', '-t', pane, '#{prefix}'], ['list-keys'])
	).split('\n');
	return keysFor(command, prefix, bindings.join('\n'));
}

/** Whether a client is looking at the tmux session that this process runs in. */
export async function isPaneInSight(): Promise<boolean> {
	const clients = await tmux(undefined, [
		'display-message',
		'-p',
		'-t',
		process.env.TMUX_PANE ?? '',
		'#{session_attached}',
	]).catch(() => '');
	return Number(clients) > 0;
}
