import type {Overview} from '../../api/overview.js';
import type {ProjectRef} from '../../api/project-api.js';
import {layOut, withSources} from '../../model/sessions/tree.js';
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
import {type Filter, matchScore, sessionScore} from '../../wording/filter.js';

/** A receiver's row has both its session and the handoff that it came from. */
type RowItem = {
	id: string;
	parent?: string;
	createdAt?: number;
	session?: SessionView;
	handoff?: HandoffView;
	message?: MessageView;
	/** In the view of all projects. */
	project?: ProjectRef;
	/** How well it fits the filter. At 0 it is drawn only as the source of one that does. */
	fit: number;
};

export type Row = RowItem & {prefix: string; folded: number; hasForks: boolean};

export const views = ['sessions', 'handoffs', 'messages', 'projects'] as const;
export type View = (typeof views)[number];

/** The part of the screen's state that its rows follow from. */
export type RowInputs = {
	overview: Overview;
	view: View;
	folds: ReadonlySet<string>;
	/** Hidden sessions and archived handoffs are shown. */
	showAll: boolean;
	filter: Filter;
	/** Every project's sessions, while that view is open. */
	projects: {project: ProjectRef; sessions: SessionView[]}[];
};

export const rowInputs: (keyof RowInputs)[] = ['overview', 'view', 'folds', 'showAll', 'filter', 'projects'];

const textFit = ({text}: Filter, ...texts: (string | null)[]) => (text?.trim() ? matchScore(text, texts) : 1);

function sessionItems(
	{filter, showAll, overview}: RowInputs,
	sessions: SessionView[],
	handoffs: HandoffView[],
): RowItem[] {
	const byId = new Map(handoffs.map(handoff => [handoff.id, handoff]));
	return sessions.map(session => {
		const handoff = session.handoff ? byId.get(session.handoff) : undefined;
		const fit =
			session.hidden && !showAll
				? 0
				: sessionScore(filter, session, handoff?.goal, overview.folders[session.cwd]?.branch);
		return {id: session.id, parent: session.source?.session, createdAt: session.createdAt, session, handoff, fit};
	});
}

function treeItems(state: RowInputs): RowItem[] {
	const {overview, filter} = state;
	const unopened = overview.handoffs.filter(
		handoff => handoff.receivers.length === 0 && !handoff.archived && !filter.status,
	);
	return [
		...sessionItems(state, overview.sessions, overview.handoffs),
		...unopened.map(handoff => ({
			id: handoff.id,
			parent: handoff.source ?? undefined,
			createdAt: handoff.createdAt,
			handoff,
			fit: textFit(filter, handoff.task, handoff.goal),
		})),
	];
}

/** Each project with the sessions that run in it, or that a filter asks for. */
function projectItems(state: RowInputs): RowItem[] {
	const filter = {...state.filter, hideEnded: !state.filter.text};
	return state.projects.flatMap(({project, sessions}) => [
		{
			id: project.id,
			createdAt: sessions.at(-1)?.createdAt,
			project,
			fit: filter.status ? 0 : textFit(filter, project.root),
		},
		...sessionItems({...state, filter}, sessions, []).map(item => ({...item, parent: project.id, project})),
	]);
}

const messageItems = ({overview, filter}: RowInputs): RowItem[] =>
	overview.messages.map(message => ({id: message.id, message, fit: textFit(filter, message.text, message.from)}));

const handoffItems = ({overview, filter, showAll}: RowInputs): RowItem[] =>
	overview.handoffs
		.filter(handoff => showAll || !handoff.archived)
		.map(handoff => ({id: handoff.id, handoff, fit: textFit(filter, handoff.task, handoff.goal)}));

const itemsByView = {sessions: treeItems, handoffs: handoffItems, messages: messageItems, projects: projectItems};

export function buildRows(state: RowInputs): Row[] {
	const items = itemsByView[state.view](state);
	const shown = withSources(items, ({fit}) => fit > 0);
	// A fold must not hide what is looked for.
	const folds = state.filter.text || state.filter.status ? undefined : state.folds;
	return layOut(shown, folds).map(({node, prefix, folded, hasForks}) =>
		Object.assign(node, {prefix, folded, hasForks}),
	);
}

export const sessionName = ({sessions}: Overview, id: string | null | undefined) =>
	sessions.findLast(session => session.id === id)?.name ?? 'unknown';
