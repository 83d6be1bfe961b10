import {messageLog, messageLogPath} from '../messages/log.js';
import {branchAt} from '../store/checkout.js';
import {statOf} from '../store/files.js';
import type {Project} from '../store/project.js';
import {readCensus} from '../tracker/census.js';
import {keptHandoffs} from '../tracker/find.js';
import {journalLog, journalPath, readJournal} from '../tracker/journal.js';
import {
	type HandoffView,
	handoffView,
	type MessageView,
	messageView,
	type SessionView,
	sessionView,
} from '../tracker/views.js';
import {type WorkView, workView} from '../work/item.js';
import {itemOnBranch, readItems} from '../work/store.js';

export type Overview = {
	sessions: SessionView[];
	handoffs: HandoffView[];
	messages: MessageView[];
	folders: Record<string, {branch?: string; work?: WorkView}>;
};

const derived = new WeakMap<object, {offset: number; value: unknown}>();

/** The screen asks every second, and what follows from a log alone is made again only when the log has grown. */
function sinceLastRecord<T>({state, offset}: {state: object; offset: number}, make: () => T): T {
	if (derived.get(state)?.offset !== offset) derived.set(state, {offset, value: make()});
	return derived.get(state)?.value as T;
}

export function listSessions(project: Project, reading = journalLog.read(journalPath(project))): SessionView[] {
	const census = readCensus(project);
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

/**
 * All that the screen draws, oldest first. It starts no process and reads no document. The first frame needs only
 * the recent part, and no messages.
 */
export function overviewOf(project: Project, {firstFrame = false} = {}): Overview {
	const reading = journalLog[firstFrame ? 'readRecent' : 'read'](journalPath(project));
	const sessions = listSessions(project, reading);
	const items = readItems(project);
	const folders = [...new Set(sessions.map(({cwd}) => cwd))].filter(statOf).map(cwd => {
		const branch = branchAt(cwd);
		const item = itemOnBranch(items, branch);
		return [cwd, {branch, work: item && workView(item)}];
	});
	return {
		sessions,
		handoffs: listHandoffs(project, reading.state),
		messages: firstFrame ? [] : listMessages(project),
		folders: Object.fromEntries(folders),
	};
}
