import {ForklineError} from '../../errors.js';
import {readMessages} from '../../model/messages/log.js';
import type {Message} from '../../model/messages/message.js';
import type {Project} from '../../store/project.js';
import {waitUntil} from '../../system/wait.js';
import {paceCorrections} from '../../tracker/correct-status.js';
import {confirmMessages} from '../../tracker/message-receipts.js';
import {recoverMessages} from '../../tracker/refresh.js';
import {settleRuns} from '../../tracker/runs.js';

export async function waitForMessage(project: Project, id: string, seconds: number): Promise<Message> {
	const correctNowAndThen = paceCorrections(project);
	const settled = await waitUntil(async () => {
		await confirmMessages(project);
		await settleRuns(project);
		await correctNowAndThen();
		await recoverMessages(project);
		const message = readMessages(project).messages[id];
		return message?.state === 'queued' ? undefined : message;
	}, seconds * 1000);
	if (settled?.state === 'delivered') return settled;
	if (settled)
		throw new ForklineError(
			'message-failed',
			`the message failed: ${settled.reason}`,
			`see \`forkline list\`, then send it again with \`forkline retry ${id}\``,
		);
	const delay = readMessages(project).messages[id]?.reason ?? 'it arrives once the session is idle';
	throw new ForklineError(
		'timeout',
		`the message has no receipt after ${seconds} s, and stays queued`,
		`${delay}; \`forkline cancel ${id}\` withdraws it`,
	);
}
