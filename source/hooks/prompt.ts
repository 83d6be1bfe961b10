// This is where "delivered" is written: the session's own hook has seen the text.
import type {HookEventOf, HookReply} from '../agents/hook-event.js';
import {receiveMarker} from '../features/autoclear/test-marker.js';
import {holdsFirstLine} from '../model/handoffs/first-line.js';
import {findMarkedIds} from '../model/messages/envelope.js';
import {isFlagUp, ring} from '../model/messages/inbox.js';
import {changeRunStatus, type RunStatus, writeRunStatus} from '../model/sessions/run-status.js';
import type {Project} from '../store/project.js';
import {printable} from '../text/printable.js';

/** Records the receipt if the prompt is the first line that the session is owed. Returns that line's handoff. */
async function takeFirstLine(project: Project, status: RunStatus, prompt: string): Promise<string | undefined> {
	const {expects, session} = status;
	if (!expects || !holdsFirstLine(prompt, expects.line)) return undefined;
	const {receiveFirstLine} = await import('../features/fork/receipts.js');
	await receiveFirstLine(project, session, expects.handoff);
	writeRunStatus(project.store, {...status, expects: undefined});
	return expects.handoff;
}

/** Records the receipts of the messages in the prompt. Returns their text, since the agent's screen does not show it. */
async function takeMessages(project: Project, status: RunStatus, prompt: string): Promise<string | undefined> {
	const ids = findMarkedIds(prompt);
	if (ids.length === 0) return undefined;
	const {receiveMessages} = await import('../features/messages/receipts.js');
	const messages = await receiveMessages(project, status, ids);
	return messages.map(({from, text}) => printable(`Message from ${from.name}: ${text}`)).join('\n');
}

export async function reportPrompt(
	project: Project,
	before: RunStatus,
	event: HookEventOf<'prompted'>,
): Promise<HookReply> {
	const {prompt, cwd} = event;
	if (receiveMarker(prompt)) return {block: "Forkline's auto-clear test arrived."};

	// The status comes first: a delivery that saw a receipt while the session was still idle would send into this turn.
	const turn = {status: 'working', prompted: true, promptedAt: Date.now(), nudging: undefined} as const;
	const status = changeRunStatus(project.store, before, turn);
	if (!before.prompted) {
		const {record} = await import('../model/journal.js');
		record(project, {type: 'session.prompted', session: status.session});
	}
	const handoff = await takeFirstLine(project, status, prompt);
	const notice = await takeMessages(project, status, prompt);
	// A delivery must be waiting when this turn ends, since no hook fires if the turn is interrupted.
	if (isFlagUp(project.store, status.run)) ring(project.store, status.run);
	if (!handoff) return {notice};

	// The verdict is made at delivery, which may be long after the launch.
	const {receiverContext} = await import('../features/handoffs/verdict.js');
	return {notice, context: await receiverContext(project, handoff, cwd)};
}
