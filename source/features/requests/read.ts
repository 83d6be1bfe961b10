import {structuredPatch} from 'diff';
import type {RequestPart} from '../../agents/agent.js';
import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {
	listRequests,
	type OpenRequest,
	type RequestView,
	readRequestInput,
	requestView,
} from '../../model/requests/request.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {currentActivity} from '../../tracker/runs.js';
import {adviseGoingTo, requireRun, sessionArgument} from '../sessions/look-up.js';

/** A `label` and a `note` explain. Every other line is the request's own text, as it is. */
export type RequestLine = {kind: 'label' | 'note' | 'text' | 'added' | 'removed' | 'kept'; text: string};

const splitInto = (kind: RequestLine['kind'], text: string): RequestLine[] =>
	text === ''
		? []
		: text
				.replace(/\n$/, '')
				.split('\n')
				.map(line => ({kind, text: line}));

const kinds: Record<string, RequestLine['kind']> = {'+': 'added', '-': 'removed', ' ': 'kept'};

/** After this many milliseconds, all of the old text is shown as removed and all of the new as added. */
const timeout = 1000;

function listChangedLines(before: string, after: string): RequestLine[] {
	if (before === after) return [{kind: 'note', text: after === '' ? 'It is empty.' : 'Nothing in it would change.'}];
	const patch = before === '' ? undefined : structuredPatch('', '', before, after, '', '', {context: 3, timeout});
	if (!patch) return [...splitInto('removed', before), ...splitInto('added', after)];
	return patch.hunks.flatMap(({oldStart, lines}): RequestLine[] => [
		{kind: 'note', text: `From line ${oldStart}:`},
		...lines.map(line => ({kind: kinds[line.charAt(0)] ?? 'note', text: line.slice(1)})),
	]);
}

export function listLines(part: RequestPart): RequestLine[] {
	if (part.kind === 'note') return [part];
	const body = part.kind === 'text' ? splitInto('text', part.text) : listChangedLines(part.before, part.after);
	return [{kind: 'label', text: part.label}, ...body];
}

/** A request with all that it asks for. */
export type WholeRequest = RequestView & {lines: RequestLine[]; lasting: string[]};

export const requestGone = (session: Session, id: string) =>
	new ForklineError(
		'request-gone',
		`"${session.name}" has no open request "${id}", so nothing was answered`,
		hint`it may have been settled in the session; ${step('answer', {session: sessionArgument(session)})} shows what is open`,
	);

function noRequest(project: Project, session: Session): ForklineError {
	const attach = adviseGoingTo(session);
	if (currentActivity(project, session).status !== 'waiting')
		return new ForklineError(
			'no-request',
			`"${session.name}" has no open request`,
			hint`${attach} to see what it does`,
		);
	return new ForklineError(
		'no-request',
		`"${session.name}" waits on a dialog that Forkline cannot answer, such as a background subagent's, or any in a session without the present plugin`,
		hint`${attach}, and answer it there`,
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
	return {...requestView(request), lines: asked.describe().flatMap(listLines), lasting: asked.lasting};
}
