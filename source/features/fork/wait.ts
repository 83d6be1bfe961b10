import {getAgent, isWatched} from '../../agents/registry.js';
import {errorCode, explain, ForklineError} from '../../errors.js';
import {type Hint, hint, runStep, step} from '../../hints.js';
import {readHandoff} from '../../model/find.js';
import {findDeliveryFailure} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import {type Context, defaultTimeout} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {pause, waitUntil} from '../../system/wait.js';
import {isWithin} from '../../text/time.js';
import {paceCorrections} from '../../tracker/correct-status.js';
import {confirmFirstLine} from '../../tracker/receipts.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {currentActivity, settleRuns} from '../../tracker/runs.js';
import {handoffProgress} from '../../tracker/view-words.js';
import {type HandoffView, handoffView} from '../../tracker/views.js';
import {tryStopSource} from './stop-source.js';

type Wait = {
	seconds: number;
	/** The receiver to wait for, or `any`; with none, the document is enough. */
	receiver?: string;
	onProgress?: (handoff: HandoffView) => void;
};

const readView = (project: Project, id: string) => handoffView(project, readJournal(project), readHandoff(project, id));

const readLastReceiver = (project: Project, handoff: HandoffView) =>
	getSession(readJournal(project), handoff.receivers.at(-1));

/** A launch that the agent refuses has ended by then, and its own words say more. */
const startAllowance = 3000;

/** Throws if a setting keeps the receiver's hooks from running, since its first line then leaves no receipt. */
async function refuseHooksOff({task}: HandoffView, receiver: Session): Promise<void> {
	const {run, account, cwd} = receiver;
	if (!run || run.hooked || (!run.bound && isWithin(startAllowance, run.startedAt, Date.now()))) return;
	const agent = getAgent(receiver.agent);
	const silence = (await agent.launcher()).explainHookProblem?.(account, cwd);
	const off = silence?.isOff ? silence : (await agent.diagnostics?.())?.explainLack('hooks', receiver);
	if (!off) return;
	throw new ForklineError(
		'no-hooks',
		`"${task}" can get no receipt: ${off.cause}`,
		hint`its receiver was started on the first line: ${runStep('attach', {session: receiver.id})} to look; for receipts, ${off.hint}`,
	);
}

async function timeoutError(project: Project, handoff: HandoffView, seconds: number): Promise<ForklineError> {
	const lack = handoff.documentExists ? 'has no receipt' : 'is still being written';
	const cause = `"${handoff.task}" ${lack} after ${seconds} s`;
	// With no hook, only the agent's own list tells a session that has come up from one that waits at a dialog.
	if (readLastReceiver(project, handoff)?.run?.hooked !== true) await refreshRunning(project, true);
	const receiver = readLastReceiver(project, handoff);
	if (receiver && !isWatched(receiver)) {
		const silence = (await getAgent(receiver.agent).launcher()).explainHookProblem?.(receiver.account, receiver.cwd);
		const advice = hint`${runStep('attach', {session: receiver.id})} to look${silence ? `; for receipts, ${silence.hint}` : ''}`;
		return new ForklineError('unconfirmed', `${cause}: delivery to ${receiver.agent} is unconfirmed`, advice);
	}
	const waitingFor = receiver && currentActivity(project, receiver).waitingFor;
	if (receiver && waitingFor) {
		const advice = hint`${runStep('attach', {session: receiver.id})} and answer it`;
		return new ForklineError('timeout', `${cause}: its receiver waits at ${waitingFor}`, advice);
	}
	if (receiver?.run?.bound && !receiver.run.hooked) {
		const advice = hint`${runStep('attach', {session: receiver.id})} to look, and ${step('doctor', {'--deep': true})} for the cause`;
		return new ForklineError('no-hooks', `${cause}: Forkline's hooks have not run in its receiver`, advice);
	}
	return new ForklineError('timeout', cause, hint`it goes on; see ${step('handoffs', {'--machine': false})}`);
}

function suggestNextStep({id, archived, documentExists, generation}: HandoffView): Hint {
	if (archived)
		return hint`it was archived; to go on, ${runStep('unarchive', {handoff: id})}, then ${step('retry', {handoff: id})}`;
	if (documentExists) return hint`${runStep('retry', {handoff: id})}`;
	if (generation !== null) return hint`run ${step('handoff restore')}, then ${step('retry', {handoff: id})}`;
	return hint`${runStep('retry', {handoff: id})}, with \`--no-model\` for a draft or \`--edit\` to write it yourself`;
}

function failureError(handoff: HandoffView, receiversReason: string | undefined): ForklineError {
	const cause = handoff.failure ?? receiversReason ?? 'it stopped before the first line was delivered';
	return new ForklineError('handoff-failed', `"${handoff.task}": ${cause}`, suggestNextStep(handoff));
}

function isFinished(handoff: HandoffView, receiver: string | undefined, workerLives: boolean): boolean {
	if (receiver === undefined) return handoff.documentExists && !workerLives;
	return receiver === 'any' ? handoff.firstLineDelivered : handoff.receipts[receiver] !== undefined;
}

async function confirmReceiver(project: Project, id: string, wanted: string | undefined): Promise<void> {
	const handoff = readHandoff(project, id);
	const receiver = getSession(readJournal(project), wanted === 'any' ? handoff.receivers.at(-1) : wanted);
	if (receiver) await confirmFirstLine(project, handoff, receiver);
}

/** Returns whether the wait is over. Throws if nothing is left that could end it. */
async function checkProgress(project: Project, id: string, {receiver, onProgress}: Wait): Promise<boolean> {
	// The worker is looked at first, so that all that it recorded before it ended is seen below.
	const {worker} = readHandoff(project, id);
	const workerLives = worker !== undefined && isAlive(worker.process);
	await settleRuns(project);
	await confirmReceiver(project, id, receiver);
	const handoff = readView(project, id);
	onProgress?.(handoff);
	if (isFinished(handoff, receiver, workerLives)) return true;
	const lastReceiver = readLastReceiver(project, handoff);
	if (lastReceiver) await refuseHooksOff(handoff, lastReceiver);
	const stored = readHandoff(project, id);
	const isBlocked = lastReceiver && findDeliveryFailure(stored, lastReceiver);
	const isOnItsWay = lastReceiver?.run || Object.values(stored.sightings ?? {}).some(({failure}) => !failure);
	// The receipt or the block may have come since the view was made.
	if (lastReceiver && stored.receipts[lastReceiver.id] !== handoff.receipts[lastReceiver.id]) return false;
	// A scribe takes long, and needs the processor more than this wait does.
	if (handoff.scribe) await pause(40);
	if (workerLives || (isOnItsWay && !isBlocked)) return false;
	throw failureError(readView(project, id), lastReceiver?.ended?.reason);
}

export async function waitForHandoff(project: Project, id: string, wait: Wait): Promise<void> {
	const correctNowAndThen = paceCorrections(project);
	const isOver = () => correctNowAndThen().then(() => checkProgress(project, id, wait));
	const finished = await waitUntil(isOver, wait.seconds * 1000);
	if (!finished) throw await timeoutError(project, readView(project, id), wait.seconds);
	if (wait.receiver) await tryStopSource(project, id);
}

/** Waits for the receipt, or with no `receiver` for the document. */
export function waitWithProgress(
	{project, progress}: Context,
	id: string,
	seconds = defaultTimeout,
	receiver?: string,
) {
	const onProgress = (handoff: HandoffView) => progress(handoffProgress(handoff, Date.now()));
	return waitForHandoff(project, id, {seconds, receiver, onProgress}).finally(() => progress(''));
}

/** Waits for a document that is to be edited. If its scribe fails, the user can still write it. */
export const goOnWithoutScribe = ({remark}: Context, writing: Promise<void>) =>
	writing.catch(error =>
		errorCode(error) === 'handoff-failed' ? remark(explain(error).message) : Promise.reject(error),
	);
