import type {Overview} from '../actions/overview.js';
import {layOut, withSources} from '../sessions/tree.js';
import type {HandoffView, MessageView, SessionView} from '../tracker/views.js';
import type {ScreenState} from './state.js';

/** A receiver's row has both its session and the handoff that it came from. */
type Subject = {id: string; parent?: string; session?: SessionView; handoff?: HandoffView; message?: MessageView};

export type Row = Subject & {prefix: string; folded: number; hasForks: boolean};

type Lens = Pick<ScreenState, 'overview' | 'view' | 'folds' | 'showAll'>;

const flat = (subject: Subject): Row => ({...subject, prefix: '', folded: 0, hasForks: false});

function treeSubjects({sessions, handoffs}: Overview): Subject[] {
	const byId = new Map(handoffs.map(handoff => [handoff.id, handoff]));
	const unopened = handoffs.filter(
		handoff => handoff.receivers.length === 0 && !handoff.archived && handoff.state !== 'consumed',
	);
	return [
		...sessions.map(session => ({
			id: session.id,
			parent: session.source?.session,
			session,
			handoff: byId.get(session.handoff ?? ''),
		})),
		...unopened.map(handoff => ({id: handoff.id, parent: handoff.source ?? undefined, handoff})),
	];
}

export function rowsOf({overview, view, folds, showAll}: Lens): Row[] {
	if (view === 'messages') return overview.messages.map(message => flat({id: message.id, message})).reverse();
	if (view === 'handoffs') {
		return overview.handoffs
			.filter(handoff => showAll || !handoff.archived)
			.map(handoff => flat({id: handoff.id, handoff}))
			.reverse();
	}
	const shown = withSources(treeSubjects(overview), ({session}) => showAll || !session?.hidden);
	return layOut(shown, folds).map(({node, ...place}) => ({...node, ...place}));
}

export const sessionNamed = ({sessions}: Overview, id: string | null | undefined) =>
	sessions.find(session => session.id === id)?.name ?? 'unknown';
