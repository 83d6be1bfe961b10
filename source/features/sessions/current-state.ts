// Some changes fire no hook: a switch of permission mode, a new model, a new name. An action asks for them first.

import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {readSession} from '../../model/find.js';
import {type Journal, readJournal} from '../../model/journal.js';
import type {SessionSettings} from '../../model/sessions/facts.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {withoutColours} from '../../text/printable.js';
import {observe} from '../../tracker/observe.js';
import {refresh} from '../../tracker/refresh.js';
import {captureScreen} from './preview.js';

async function readTranscriptState(session: Session) {
	const saved = await findSavedConversation(session);
	return saved && (await getAgent(session.agent).transcripts?.())?.readState(saved.transcript.path);
}

/** A model that was chosen before a `/clear` still holds after it. */
async function findChosenModel(journal: Journal, session: Session): Promise<string | undefined> {
	const saved = await findSavedConversation(session);
	const own = saved && (await getAgent(session.agent).transcripts?.())?.findChosenModel(saved.transcript.path);
	const source = session.source?.via === 'clear' ? getSession(journal, session.source.session) : undefined;
	if (own || !source || source.createdAt >= session.createdAt) return own;
	return findChosenModel(journal, source);
}

/** Until the next prompt, only the session's screen shows a change of mode. */
async function readShownMode(session: Session): Promise<string | undefined> {
	const promptBox = await getAgent(session.agent).promptBox?.();
	// A host that cannot show the screen leaves the transcript's word standing.
	const lines = promptBox && (await captureScreen(session).catch(() => undefined));
	return lines && promptBox.permissionModeShown(withoutColours(lines.join('\n')));
}

async function observeMode(project: Project, session: Session): Promise<void> {
	const state: SessionSettings | undefined = await readTranscriptState(session);
	const permissionMode = (await readShownMode(session)) ?? state?.permissionMode;
	await observe(project, session.id, {permissionMode, effort: state?.effort});
}

/** Brings a session's permission mode and effort up to date. */
export async function readCurrentMode(project: Project, id: string): Promise<Session> {
	await observeMode(project, readSession(project, id));
	return readSession(project, id);
}

/** Brings a session's model and permission mode up to date. The model may take a read of the whole transcript. */
export async function readCurrentSettings(project: Project, id: string): Promise<Session> {
	const session = readSession(project, id);
	await observeMode(project, session);
	await observe(project, id, {model: await findChosenModel(readJournal(project), session)});
	return readSession(project, id);
}

/** Brings a session's folder, name and permission mode up to date. While it runs, that costs a call to the agent. */
export async function readCurrentSession(project: Project, id: string): Promise<Session> {
	if (readSession(project, id).run) await refresh(project, {force: true});
	const session = readSession(project, id);
	if (!session.run) await observe(project, id, {...(await readTranscriptState(session)), isNamedByUser: true});
	await observeMode(project, session);
	return readSession(project, id);
}
