import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {type OpenRequest, readRequestInput} from '../../model/requests/open-requests.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {listRequests, type RequestView, requestView} from '../../tracker/requests.js';
import {currentActivity} from '../../tracker/runs.js';
import {adviseGoingTo, requireRun, sessionArgument} from '../sessions/look-up.js';
import {listLines, type RequestLine} from './lines.js';

/** A request with all that it asks for. */
export type WholeRequest = RequestView & {lines: RequestLine[]};

export const requestGone = (session: Session, id: string) =>
	new ForklineError(
		'request-gone',
		`"${session.name}" has no open request "${id}", so nothing was answered`,
		`it may have been settled in the session; \`forkline answer ${sessionArgument(session)}\` shows what is open`,
	);

function noRequest(project: Project, session: Session): ForklineError {
	const attach = adviseGoingTo(session);
	if (currentActivity(project, session).status !== 'waiting')
		return new ForklineError('no-request', `"${session.name}" has no open request`, `${attach} to see what it does`);
	return new ForklineError(
		'no-request',
		`"${session.name}" waits on a dialog that Forkline cannot answer, such as a background subagent's, or any in a session without the present plugin`,
		`${attach}, and answer it there`,
	);
}

/** The request that is named, or else all that are open. Throws if that is none. */
export function requireRequests(project: Project, session: Session, id?: string): [OpenRequest, ...OpenRequest[]] {
	requireRun(session, 'it has no request');
	const [first, ...others] = listRequests(project, session).filter(request => id === undefined || request.id === id);
	if (first) return [first, ...others];
	throw id === undefined ? noRequest(project, session) : requestGone(session, id);
}

export async function readWholeRequest(
	project: Project,
	session: Session,
	request: OpenRequest,
): Promise<WholeRequest> {
	const input = readRequestInput(project.store, request);
	const asked = input && (await getAgent(session.agent).requests?.())?.decode(input);
	if (!asked) throw requestGone(session, request.id);
	return {...requestView(request), lines: asked.describe().flatMap(listLines)};
}
