import {ForklineError} from '../../errors.js';
import {findHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {readMessages} from '../../model/messages/log.js';
import type {Message} from '../../model/messages/message.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {recoverMessages} from '../../tracker/refresh.js';
import {currentActivity, settleRuns} from '../../tracker/runs.js';
import {type HandoffView, handoffView} from '../../tracker/views.js';
import {stopSource} from '../sessions/stop.js';

type Wait = {
	seconds: number;
	/** The receiver to wait for, or `any`; with none, the document is enough. */
	receiver?: string;
	onProgress?: (handoff: HandoffView) => void;
};

function timedOut(project: Project, handoff: HandoffView, seconds: number): ForklineError {
	const receiver = readJournal(project).sessions[handoff.receivers.at(-1) ?? ''];
	const waitingFor = receiver && currentActivity(project, receiver).waitingFor;
	const cause = `"${handoff.task}" ${handoff.documentExists ? 'has no receipt' : 'is still being written'} after ${seconds} s`;
	if (receiver?.agent)
		return new ForklineError(
			'unconfirmed',
			`${cause}: delivery to ${receiver.agent} is unconfirmed`,
			`run \`forkline attach ${receiver.id}\` to look`,
		);
	return receiver && waitingFor
		? new ForklineError(
				'timeout',
				`${cause}: its receiver waits at ${waitingFor}`,
				`run \`forkline attach ${receiver.id}\` and answer it`,
			)
		: new ForklineError('timeout', cause, 'it goes on; see `forkline handoffs`');
}

export async function waitForHandoff(
	project: Project,
	id: string,
	{seconds, receiver, onProgress}: Wait,
): Promise<void> {
	const look = () => handoffView(project, readJournal(project), findHandoff(readJournal(project), id));
	const done = await waitUntil(async () => {
		const {worker} = findHandoff(readJournal(project), id);
		const working = worker !== undefined && isAlive(worker.process);
		await settleRuns(project);
		const handoff = look();
		onProgress?.(handoff);
		if (
			receiver === undefined
				? handoff.documentExists && !working
				: receiver === 'any'
					? handoff.firstLineDelivered
					: handoff.receipts[receiver]
		) {
			return true;
		}
		const last = readJournal(project).sessions[handoff.receivers.at(-1) ?? ''];
		if (working || last?.run) return false;
		const retry = handoff.documentExists
			? `\`forkline retry ${id}\``
			: `\`forkline retry ${id}\`, with \`--no-model\` for a draft or \`--edit\` to write it yourself`;
		const cause = handoff.failure ?? last?.ended?.reason ?? 'it stopped before the first line was delivered';
		throw new ForklineError('handoff-failed', `"${handoff.task}": ${cause}`, `run ${retry}`);
	}, seconds * 1000);
	if (!done) throw timedOut(project, look(), seconds);
	if (receiver) await stopSource(project, id);
}

export async function waitForMessage(project: Project, id: string, seconds: number): Promise<Message> {
	const settled = await waitUntil(async () => {
		await settleRuns(project);
		await recoverMessages(project);
		const message = readMessages(project).messages[id];
		return message?.state === 'queued' ? undefined : message;
	}, seconds * 1000);
	if (settled?.state === 'delivered') return settled;
	if (settled)
		throw new ForklineError(
			'message-failed',
			`the message failed: ${settled.reason}`,
			'see `forkline list`, then send it again',
		);
	throw new ForklineError(
		'timeout',
		`the message has no receipt after ${seconds} s, and stays queued`,
		`it arrives once the session is idle; \`forkline cancel ${id}\` withdraws it`,
	);
}
