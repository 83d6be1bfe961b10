// Takes a terminal from one session to another, by the key of the status line.
import {pause} from '../../system/wait.js';
import {prepareStep} from './attach.js';
import {escapeFormat, tmux, tryTmux} from './command.js';
import {describeKeys} from './detach-keys.js';
import {type Client, isOwnSession, listClients, type Pane, readPane} from './server.js';

/** A held key starts to repeat within this many milliseconds. It is also time enough to see what has appeared. */
const quietTime = 700;

export async function tellClient(socket: string, {tty}: Client, text: string): Promise<void> {
	// The message is read as a format, and as a pattern for the time.
	await tryTmux(socket, ['display-message', '-c', tty, escapeFormat(text).replaceAll('%', '%%')]);
}

/** The next key sends a client back to its session's own table, which shows that a key has come. */
const watchForKey = ({tty}: Client) => ['switch-client', '-c', tty, '-T', 'root'];

async function waitUntilQuiet({socket, pane}: Pane, client: Client): Promise<void> {
	let quietSince = performance.now();
	for (;;) {
		await pause(100);
		const present = (await listClients(socket)).find(({pid}) => pid === client.pid);
		if (present?.pane !== pane) return;
		const {nextTable, sessionTable} = present;
		if (nextTable !== 'root' && nextTable === sessionTable) {
			quietSince = performance.now();
			await tryTmux(socket, watchForKey(client));
		} else if (performance.now() - quietSince >= quietTime) {
			// Any other table is that of the prefix, which waits for the key that follows it.
			if (nextTable === 'root') await tryTmux(socket, ['switch-client', '-c', client.tty, '-T', sessionTable]);
			return;
		}
	}
}

type Steps = {
	/** Forkline started the session. */
	ours: boolean;
	/** A dialog may be open there, which must get no key that was typed before it could be seen. */
	mayAsk: boolean;
	onShown(): Promise<void>;
};

export async function stepTo(address: Pane, client: Client, {ours, mayAsk, onShown}: Steps): Promise<void> {
	const {socket, pane} = address;
	const target = await readPane(socket, pane);
	const isOwn = ours && isOwnSession(target);
	if (isOwn) await prepareStep(address, target, client.pane);

	const show = ['switch-client', '-c', client.tty, '-t', pane];
	try {
		await tmux(socket, ...(mayAsk ? [['select-pane', '-d', '-t', pane], show, watchForKey(client)] : [show]));
		if (!isOwn) await tellClient(socket, client, `To come back: ${describeKeys('switch-client -l', target)}`);
		await Promise.all([onShown(), mayAsk && waitUntilQuiet(address, client)]);
	} finally {
		if (mayAsk) await tryTmux(socket, ['select-pane', '-e', '-t', pane]);
	}
}
