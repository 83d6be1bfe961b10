// Keeps a note of what each live session does now. No hook runs for a tool call, so its transcript's end is read.
import {getAgent} from '../../agents/registry.js';
import type {Step} from '../../agents/transcript.js';
import {readJournal} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import {readStepNote, writeStepNote} from '../../model/sessions/step-note.js';
import {hasOpenTurn} from '../../model/sessions/turn.js';
import type {Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {loadSteps} from '../../tracker/steps.js';

/** A prompt is saved with a time up to this long before its hook has reported it. */
const hookAllowance = 1000;

async function describeStep({kind, text}: Step): Promise<string | undefined> {
	if (kind === 'interruption') return 'Interrupted';
	if (!text) return undefined;
	const {makeClosingLine, makeOpeningLine} = await import('./line.js');
	if (kind === 'reply') return makeClosingLine(text);
	return makeOpeningLine(kind === 'prompt' ? `You: ${text}` : text);
}

async function findTranscript({agent, conversations: [conversation], account}: Session): Promise<string | undefined> {
	if (!conversation) return undefined;
	return conversation.transcript ?? (await getAgent(agent).transcripts?.())?.find(conversation, account);
}

async function noteStep({store}: Project, session: Session): Promise<void> {
	const {run} = session;
	if (!run?.bound) return;
	const reported = readRunStatus(store, run.id);
	// The journal has the line of a turn whose end a hook has reported.
	if (run.hooked && reported?.status !== 'working' && !hasOpenTurn(session, reported)) return;

	const known = readStepNote(store, run.id, session.id, reported);
	const transcript = known?.transcript ?? (await findTranscript(session));
	const size = transcript && tryStat(transcript)?.size;
	if (!transcript || !size || size === known?.size) return;

	const steps = await loadSteps(session);
	const step = attempt(() => steps?.readLastStep(transcript));
	const promptedAt = reported?.promptedAt;
	const earliest = (promptedAt ?? 0) - (step?.kind === 'prompt' ? hookAllowance : 0);
	const line = step && step.at >= earliest ? await describeStep(step) : undefined;
	attempt(() => writeStepNote(store, run.id, {session: session.id, promptedAt, transcript, size, line}));
}

/** A transcript that has not grown is not read. */
export async function noteSteps(project: Project): Promise<void> {
	for (const session of runningSessions(readJournal(project))) await noteStep(project, session);
}
