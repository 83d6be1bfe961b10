import type {SessionView} from '../../tracker/views.js';
import type {ScreenState} from './state.js';

/** Looks in the current project, then in the others. */
export function findSession({overview, projects}: ScreenState, id: string | null | undefined): SessionView | undefined {
	for (const {sessions} of [overview, ...projects]) {
		const session = sessions.findLast(each => each.id === id);
		if (session) return session;
	}
	return undefined;
}

/** The session that its process holds now: after `/clear`, an ended row leads to the live conversation. */
export function findLiveSession(state: ScreenState, session: SessionView): SessionView {
	const seen = new Set<string>();
	let next: SessionView | undefined = session;
	while (next?.status === 'ended' && !seen.has(next.id)) {
		seen.add(next.id);
		next = findSession(state, next.successor);
	}
	return next && next.status !== 'ended' ? next : session;
}

/** The marked sessions of the current project. Two rows of one process count once. */
export function listMarked(state: ScreenState): SessionView[] {
	const marked = state.overview.sessions.filter(({id}) => state.starting?.marked?.includes(id));
	return [...new Set(marked.map(session => findLiveSession(state, session)))];
}
