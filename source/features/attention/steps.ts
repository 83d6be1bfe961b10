// Keeps a note of what each live session does now. No hook runs for a tool call, so its transcript's end is read.

import {getAgent} from '../../agents/registry.js';
import type {Step} from '../../agents/transcript.js';
import {readJournal} from '../../model/journal.js';
import {parseSignedPrompt} from '../../model/messages/envelope.js';
import {type RequestView, readRequestView} from '../../model/requests/request.js';
import {readStepNote, writeStepNote} from '../../model/sessions/run-notes.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {hasOpenTurn, runningSessions, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {loadSteps} from '../../tracker/turns.js';
import {makeOpeningLine, readEnding} from './summary-line.js';
import {recordTurnEnd} from './turn-end.js';

/** A prompt is saved with a time up to this long before its hook has reported it. */
const hookAllowance = 1000;

async function describeStep({kind, text}: Pick<Step, 'kind' | 'text'>): Promise<string | undefined> {
	if (kind === 'interruption') return 'Interrupted';
	if (!text) return undefined;
	if (kind === 'reply') return (await readEnding(text)).line;
	if (kind !== 'prompt') return makeOpeningLine(text);
	const signed = parseSignedPrompt(text);
	return makeOpeningLine(signed ? `An agent: ${signed.text}` : `You: ${text}`);
}

/** A question speaks for itself, and needs no tool's name. */
const describeRequest = ({tool, summary, questions}: RequestView) =>
	describeStep({kind: 'call', text: questions ? summary : `${tool}: ${summary}`});

async function findTranscript({agent, conversations: [conversation], account}: Session): Promise<string | undefined> {
	if (!conversation) return undefined;
	return conversation.transcript ?? (await getAgent(agent).transcripts?.())?.find(conversation, account);
}

/** Nothing, while the transcript still ends with the turn before. */
async function readStepLine(session: Session, transcript: string, promptedAt = 0): Promise<string | undefined> {
	const steps = await loadSteps(session);
	const step = attempt(() => steps?.readLastStep(transcript));
	const earliest = promptedAt - (step?.kind === 'prompt' ? hookAllowance : 0);
	return step && step.at >= earliest ? describeStep(step) : undefined;
}

async function noteStep(project: Project, session: Session): Promise<void> {
	const {store} = project;
	const {run} = session;
	if (!run?.bound) return;
	const reported = readRunStatus(store, run.id);
	// The journal has the line of a turn whose end a hook has reported.
	if (run.hooked && (reported?.status ?? 'idle') === 'idle' && !hasOpenTurn(session, reported)) return;

	// No hook has recorded a failure that only the transcript showed.
	if (reported?.error && !getAgent(session.agent).processes) {
		const {error, outOfQuota, at: endedAt} = reported;
		return unlessDiskRefuses(() => recordTurnEnd(project, reported, {error, outOfQuota, endedAt}));
	}

	const known = readStepNote(store, run.id, session.id, reported);
	const transcript = known?.transcript ?? (await findTranscript(session));
	if (!transcript) return;
	const size = tryStat(transcript)?.size ?? 0;
	const request = readRequestView(project, session);
	if (size === (known?.size ?? 0) && request?.id === known?.request) return;

	const promptedAt = reported?.promptedAt;
	const line = request ? await describeRequest(request) : await readStepLine(session, transcript, promptedAt);
	const note = {session: session.id, promptedAt, transcript, size, line, request: request?.id};
	attempt(() => writeStepNote(store, run.id, note));
}

/** A transcript that has not grown is not read. */
export async function noteSteps(project: Project): Promise<void> {
	for (const session of runningSessions(readJournal(project))) await noteStep(project, session);
}
