// Some changes fire no hook: a switch of permission mode, a new model, a new name. An action asks for them first.
import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {readSession} from '../../model/find.js';
import {type Journal, readJournal} from '../../model/journal.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {withoutColours} from '../../text/printable.js';
import {type Observation, observe} from '../../tracker/observe.js';
import {refresh} from '../../tracker/refresh.js';
import {captureScreen} from './preview.js';

async function readTranscriptState(session: Session) {
	const saved = await findSavedConversation(session);
	return saved && (await getAgent(session.agent).transcripts?.())?.readState(saved.transcript.path);
}

/** A model that was chosen before a `/clear` still holds after it. */
async function findEarlierModel(journal: Journal, session: Session): Promise<string | undefined> {
	const source = session.source?.via === 'clear' ? getSession(journal, session.source.session) : undefined;
	if (!source || source.createdAt >= session.createdAt) return undefined;
	return (await readTranscriptState(source))?.model ?? findEarlierModel(journal, source);
}

/** Until the next prompt, only the session's screen shows a change of mode. */
async function readShownMode(session: Session): Promise<string | undefined> {
	const promptBox = await getAgent(session.agent).promptBox?.();
	// A host that cannot show the screen leaves the transcript's word standing.
	const lines = promptBox && (await captureScreen(session).catch(() => undefined));
	return lines && promptBox.permissionModeShown(withoutColours(lines.join('\n')));
}

/** Brings a session's model and permission mode up to date. */
export async function readPresentSettings(project: Project, id: string): Promise<Session> {
	const session = readSession(project, id);
	const {cwd, title, model, permissionMode} = (await readTranscriptState(session)) ?? {};
	const seen: Observation = {
		model: model ?? (await findEarlierModel(readJournal(project), session)),
		permissionMode: (await readShownMode(session)) ?? permissionMode,
	};
	// For a live session, the agent's list gives these.
	if (!session.run) Object.assign(seen, {cwd, title, isNamedByUser: true});
	await observe(project, id, seen);
	return readSession(project, id);
}

/** The same, and its folder and name too, which cost a call to the agent while it runs. */
export async function readPresentSession(project: Project, id: string): Promise<Session> {
	if (readSession(project, id).run) await refresh(project, {force: true});
	return readPresentSettings(project, id);
}
