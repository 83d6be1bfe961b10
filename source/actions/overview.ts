import {readMessages} from '../messages/log.js';
import {branchAt} from '../store/checkout.js';
import {statOf} from '../store/files.js';
import type {Project} from '../store/project.js';
import {readCensus} from '../tracker/census.js';
import {keptHandoffs} from '../tracker/find.js';
import {readJournal} from '../tracker/journal.js';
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

export function listSessions(project: Project): SessionView[] {
	const census = readCensus(project);
	return Object.values(readJournal(project).sessions).map(session => sessionView(project, session, census));
}

export function listHandoffs(project: Project): HandoffView[] {
	const journal = readJournal(project);
	return keptHandoffs(journal).map(handoff => handoffView(project, journal, handoff));
}

export const listMessages = (project: Project) => Object.values(readMessages(project).messages).map(messageView);

/** All that the screen draws, oldest first. It starts no process and reads no document. */
export function overviewOf(project: Project): Overview {
	const sessions = listSessions(project);
	const items = readItems(project);
	const folders = [...new Set(sessions.map(({cwd}) => cwd))].map(cwd => {
		const branch = statOf(cwd) && branchAt(cwd);
		const item = statOf(cwd) && itemOnBranch(items, branch);
		return [cwd, {branch, work: item && workView(item)}];
	});
	return {
		sessions,
		handoffs: listHandoffs(project),
		messages: listMessages(project),
		folders: Object.fromEntries(folders),
	};
}
