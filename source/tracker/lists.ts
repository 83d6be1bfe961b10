import {keptHandoffs} from '../model/find.js';
import {journalLog, journalPath, readJournal} from '../model/journal.js';
import {messageLog, messageLogPath} from '../model/messages/log.js';
import type {Project} from '../store/project.js';
import {readRunningCache} from './running-cache.js';
import {type HandoffView, handoffView, type MessageView, messageView, type SessionView, sessionView} from './views.js';

const derived = new WeakMap<object, {offset: number; value: unknown}>();

/** The screen asks often, so what follows from a log alone is made again only when the log has grown. */
function sinceLastRecord<T>({state, offset}: {state: object; offset: number}, make: () => T): T {
	if (derived.get(state)?.offset !== offset) derived.set(state, {offset, value: make()});
	return derived.get(state)?.value as T;
}

export function listSessions(project: Project, reading = journalLog.read(journalPath(project))): SessionView[] {
	const census = readRunningCache(project);
	const known = sinceLastRecord(reading, () =>
		Object.values(reading.state.sessions).map(session => ({
			session,
			ended: session.run ? undefined : sessionView(project, session),
		})),
	);
	return known.map(({session, ended}) => ended ?? sessionView(project, session, census));
}

export function listHandoffs(project: Project, journal = readJournal(project)): HandoffView[] {
	return keptHandoffs(journal).map(handoff => handoffView(project, journal, handoff));
}

export function listMessages(project: Project): MessageView[] {
	const reading = messageLog.read(messageLogPath(project));
	return sinceLastRecord(reading, () => Object.values(reading.state.messages).map(messageView));
}
