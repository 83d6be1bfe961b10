import {type WorkView, workView} from '../features/work/item.js';
import {itemOnBranch, readItems} from '../features/work/store.js';
import {readBranch} from '../git/checkout.js';
import {journalLog, journalPath} from '../model/journal.js';
import type {Project} from '../store/project.js';
import {tryStat} from '../system/files.js';
import {listHandoffs, listMessages, listSessions} from '../tracker/lists.js';
import type {HandoffView, MessageView, SessionView} from '../tracker/views.js';

export type Overview = {
	sessions: SessionView[];
	handoffs: HandoffView[];
	messages: MessageView[];
	folders: Record<string, {branch?: string; work?: WorkView}>;
};

/**
 * All that the screen draws, oldest first. It starts no process and reads no document. The first frame needs only
 * the recent part, and no messages.
 */
export function readOverview(project: Project, {firstFrame = false} = {}): Overview {
	const reading = journalLog[firstFrame ? 'readRecent' : 'read'](journalPath(project));
	const sessions = listSessions(project, reading.state);
	const items = readItems(project);
	const folders = [...new Set(sessions.map(({cwd}) => cwd))].filter(tryStat).map(cwd => {
		const branch = readBranch(cwd);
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
