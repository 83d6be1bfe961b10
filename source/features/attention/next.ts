// The key that leads from an attached session to the next one that wants the user.
import {explain} from '../../errors.js';
import {type Client, listClients} from '../../hosts/tmux/server.js';
import {stepTo, tellClient} from '../../hosts/tmux/step.js';
import {describeWant, queueUp} from '../../model/sessions/attention.js';
import {findPane, listAllLive} from './live.js';
import {markRead} from './mark-read.js';
import {readRemoteWants} from './remote-wants.js';
import {tellAttached} from './tell.js';

/** A session that needs the user stays in the queue when it is left, so the walk goes on after it, and then round. */
function findNext(socket: string, client: Client) {
	const queue = queueUp(listAllLive()).flatMap(each => {
		const address = findPane(each, socket);
		return address ? [{...each, address}] : [];
	});
	const here = queue.findIndex(({address}) => address.pane === client.pane);
	return [...queue.slice(here + 1), ...queue.slice(0, Math.max(0, here))][0];
}

/** The status line also names sessions on other machines, which only the screen can reach. */
function explainStaying(): string {
	const [remote] = readRemoteWants();
	if (!remote) return 'No other session here wants you.';
	return `${describeWant(remote.name, remote.want)}. To reach another machine, go back to Forkline.`;
}

async function step(socket: string, client: Client): Promise<void> {
	const next = findNext(socket, client);
	if (!next) {
		await tellAttached();
		return tellClient(socket, client, explainStaying());
	}
	const {project, run, session, address} = next;
	await stepTo(address, client, {
		ours: run.launcher !== undefined,
		mayAsk: session.status !== 'idle',
		async onShown() {
			markRead(project, session.id);
			await tellAttached(address);
		},
	});
}

export async function goToNext(socket: string, clientPid: string | undefined): Promise<void> {
	const client = (await listClients(socket)).find(({pid}) => pid === clientPid);
	if (client) await step(socket, client).catch(error => tellClient(socket, client, explain(error).message));
}
