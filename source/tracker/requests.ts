import {listOpenRequests, type OpenRequest} from '../model/requests/open-requests.js';
import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {isSameProcess} from '../system/process.js';

export type RequestView = Pick<OpenRequest, 'id' | 'tool' | 'summary' | 'questions'>;

export const requestView = ({id, tool, summary, questions}: OpenRequest): RequestView => ({
	id,
	tool,
	summary,
	questions,
});

/** A session's open requests, oldest first. Those of a process that it has left do not count. */
export const listRequests = ({store}: Project, {id, run}: Session) =>
	listOpenRequests(store, id).filter(({asker}) => isSameProcess(asker, run?.process));

/** The oldest of a live session's open requests. */
export function readRequestView(project: Project, session: Session): RequestView | null {
	const [oldest] = listRequests(project, session);
	return oldest ? requestView(oldest) : null;
}
