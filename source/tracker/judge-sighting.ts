// Decides whether the model got a prompt that a hook saw. First lines and messages are judged alike.
import {findSavedConversation} from '../agents/registry.js';
import type {PromptFate} from '../agents/transcript.js';
import {readRunStatus} from '../model/sessions/run-status.js';
import type {Session} from '../model/sessions/session.js';
import type {Activity} from '../model/sessions/status.js';
import type {Setback, Sighting} from '../model/sighting.js';
import type {Project} from '../store/project.js';
import {attempt, tryStat} from '../system/files.js';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {currentActivity} from './runs.js';

/** With `hook-only`, the conversation cannot be read, and nothing speaks against the hook. */
export type Judgement = {kind: 'delivered'; isAnswered?: boolean} | {kind: 'hook-only'} | ({kind: 'setback'} & Setback);

/** Only the model's answer can undo a setback. */
export const undoesSetback = (judgement: Judgement) => judgement.kind === 'delivered' && judgement.isAnswered === true;

/** A request that is refused, as for sign-in or credit, is refused within this many milliseconds. */
const refusalAllowance = 1500;
/** The transcript is written a moment after things happen. */
const writingAllowance = 2500;
/** Other hooks have had their say by now, unless they were given more time. */
const hookAllowance = 35_000;

const isPast = (allowance: number, at: number) => !isWithin(allowance, at, Date.now());

const setback = (reason: string, isKept = false): Judgement => ({
	kind: 'setback',
	reason: printable(reason.replace(/\s+/g, ' ').slice(0, 500)),
	isKept,
});

/** For a prompt that is in the conversation with no answer yet. */
function judgeRequest(fate: PromptFate, path: string, sighting: Sighting, activity: Activity): Judgement | undefined {
	const writtenAt = Math.floor(tryStat(path)?.mtimeMs ?? 0);
	if (activity.status === 'idle' || activity.status === 'ended') {
		if (!isPast(writingAllowance, Math.max(activity.at, sighting.at, writtenAt))) return undefined;
		if (fate.kind === 'retrying') return setback('the request to the model failed', true);
		return setback('it was interrupted before the model answered');
	}
	// A model may think for long before it answers, so a request that still stands counts.
	const stands = isPast(refusalAllowance, Math.max(sighting.at, writtenAt)) || isPast(hookAllowance, sighting.at);
	return stands && fate.kind === 'entered' ? {kind: 'delivered'} : undefined;
}

/** For a prompt of which the transcript shows nothing, only the course of the turn is left to go by. */
function judgeTurn(project: Project, session: Session, sighting: Sighting, isSaved: boolean): Judgement | undefined {
	const {status, error, at} = currentActivity(project, session);
	const {promptedAt = 0, stoppedAt = 0} = readRunStatus(project.store, sighting.run) ?? {};
	const isLastPrompt = promptedAt <= sighting.at;
	if (stoppedAt > sighting.at && (isLastPrompt || !isSaved))
		return isPast(writingAllowance, stoppedAt) ? {kind: 'hook-only'} : undefined;

	const isOver = status === 'idle' || status === 'ended' || (isSaved && !isLastPrompt);
	if (!isOver) return !isSaved && isPast(hookAllowance, sighting.at) ? {kind: 'hook-only'} : undefined;
	if (!isPast(writingAllowance, Math.max(at, sighting.at))) return undefined;
	if (error) return setback(`the request to the model failed: ${error}`, true);
	if (status === 'ended') return setback('the session ended before the model was called');
	return setback('it was interrupted or blocked before the model was called');
}

/** The transcript of the conversation that the hook was in, or of a later one. An earlier one is of another try. */
async function findTranscript(session: Session, sighting: Sighting) {
	const own = session.conversations.findIndex(({transcript}) => transcript === sighting.transcript);
	const conversations = own < 0 ? session.conversations : session.conversations.slice(0, own + 1);
	return (await findSavedConversation({...session, conversations}))?.transcript;
}

/** Nothing, while it is too early to say. */
export async function judgeSighting(
	project: Project,
	session: Session,
	sighting: Sighting,
	holds: (text: string) => boolean,
): Promise<Judgement | undefined> {
	const transcript = await findTranscript(session, sighting);
	// A conversation that has moved to another process goes on in another file.
	const from = transcript?.path === sighting.transcript ? sighting.offset : 0;
	const fate = attempt(() => transcript?.findFate({holds, from, since: sighting.since}));
	if (fate?.kind === 'answered') return {kind: 'delivered', isAnswered: true};
	if (fate?.kind === 'refused') return setback(fate.reason, fate.isKept);
	// A session that was stopped mid-request has the prompt in its conversation when it is resumed.
	if (fate?.kind === 'entered' && !session.run) return {kind: 'delivered'};
	if (transcript && fate) return judgeRequest(fate, transcript.path, sighting, currentActivity(project, session));
	return judgeTurn(project, session, sighting, transcript !== undefined);
}
