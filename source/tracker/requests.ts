import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';

export type RequestView = {id: string; tool: string; summary: string; questions: null};

/** The oldest of a live session's open requests. */
export function readRequestView(_project: Project, _session: Session): RequestView | null {
	return null;
}
