// Runs the user's `notifyCommand`, once for each time that a session wants them while they are away.
import {redact} from '../../documents/secrets/redact.js';
import {listClients} from '../../hosts/tmux/server.js';
import {listViewers} from '../../hosts/viewers.js';
import {readAnnounced} from '../../model/sessions/announced.js';
import {describeWant, queueUp} from '../../model/sessions/attention.js';
import {readLastKey} from '../../model/sessions/presence.js';
import {runFile} from '../../model/sessions/run-status.js';
import {exclusively, type Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {startWorker} from '../../store/workers.js';
import {readText, tryStat, writeWhole} from '../../system/files.js';
import {run} from '../../system/run.js';
import {pause, waitUntil} from '../../system/wait.js';
import {minute} from '../../text/time.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {listAllLive, listLive, projectName, readWantRecord} from './live.js';

export async function startNotifying(): Promise<void> {
	for (const each of queueUp(listAllLive())) {
		const {session, occasion} = readWantRecord(each);
		const path = runFile(each.project.store, each.run.id, 'notified');
		await exclusively(each.project, 'notify', () => {
			if (readText(path) === `${session} ${occasion}`) return;
			startWorker(each.project, {job: 'notify', session, occasion});
			writeWhole(path, `${session} ${occasion}`);
		});
	}
}

/** A terminal's time of access is that of its last key. */
async function findLastKey(sockets: string[]): Promise<number> {
	const terminals = [...(await Promise.all(sockets.map(listClients))).flat(), ...listViewers()];
	return Math.max(readLastKey(), ...terminals.map(({tty}) => tryStat(tty)?.atimeMs ?? 0));
}

/** The user is away once no key has reached a screen or an attached terminal for a minute. */
export async function notifyWhenAway(project: Project, {session: id, occasion}: {session: string; occasion: string}) {
	const find = () =>
		queueUp(listLive(project)).find(each => each.session.id === id && readWantRecord(each).occasion === occasion);
	// A dialog's request, and a turn's last words, are published a moment after its status. Some dialogs have no request.
	const isReady = (wanting = find()) =>
		!wanting || (wanting.want === 'needs you' ? wanting.session.request : wanting.session.activity);
	await waitUntil(isReady, 5000, 100);
	for (let wanting = find(); wanting; wanting = find()) {
		const {address} = wanting.run;
		const sockets = new Set([
			...(readAnnounced()?.sockets ?? []),
			...(address?.host === 'tmux' ? [address.socket] : []),
		]);
		const left = (await findLastKey([...sockets])) + minute - Date.now();
		if (left > 0 && left <= 2 * minute) {
			await pause(left);
			await refreshRunning(project);
			continue;
		}
		const {want, session} = wanting;
		const said = session.request ? `${session.request.tool}: ${session.request.summary}` : session.activity;
		const [name, text] = await Promise.all([redact(session.name), redact(said ?? session.waitingFor ?? '')]);
		const notice = {
			v: 1,
			title: describeWant(name, want),
			text,
			want,
			session: id,
			name,
			project: projectName(wanting),
		};
		const [program, ...args] = readSettings().notifyCommand;
		if (!program) return;
		const result = await run(program, args, {
			action: 'notify',
			cwd: '/',
			input: `${JSON.stringify(notice)}\n`,
			timeout: minute,
			ignoreOutput: true,
		});
		if (!result.ok)
			writeWhole(
				runFile(project.store, wanting.run.id, 'notice'),
				`Forkline: your notifyCommand failed: ${result.reason}`,
			);
		return;
	}
}
