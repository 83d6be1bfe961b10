import type {Overview} from '../../features/overview/overview.js';
import type {OfferView} from '../../model/handoffs/offers.js';
import {findWant} from '../../model/sessions/attention.js';
import {layOut, withSources} from '../../model/sessions/tree.js';
import {type Filter, matchScore, sessionScore} from '../../tracker/filter.js';
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
import type {ProjectRef} from '../project/api.js';
import type {ProjectSummary} from '../project/other-projects.js';

/** A receiver's row has both its session and the handoff that it came from. */
type RowItem = {
	id: string;
	parent?: string;
	createdAt?: number;
	session?: SessionView;
	handoff?: HandoffView;
	message?: MessageView;
	offer?: OfferView;
	/** In the view of all projects. */
	project?: ProjectRef;
	/** On a project's own row. */
	summary?: ProjectSummary;
	/** How well it fits the filter. At 0 it is drawn only as the source of one that does. */
	fit: number;
	/** The ended sessions before it on its line, which it stands for. */
	earlier?: string[];
	/** The end of the unfolded line that it is part of. */
	lineEnd?: string;
	/** The messages to it that have failed since the last one that arrived. */
	failedMessages?: number;
	/** The messages that wait for it, in order. */
	queue?: MessageView[];
};

export type Row = RowItem & {prefix: string; folded: number; hasForks: boolean};

export const views = ['sessions', 'handoffs', 'messages', 'projects'] as const;
export type View = (typeof views)[number];

/** The part of the screen's state that its rows follow from. */
export type RowInputs = {
	overview: Overview;
	view: View;
	folds: ReadonlySet<string>;
	/** The sessions whose line is shown in full. */
	unfolded: ReadonlySet<string>;
	/** Hidden sessions and archived handoffs are shown. */
	showAll: boolean;
	filter: Filter;
	/** Every project's sessions, while that view is open. */
	projects: ProjectSummary[];
};

export const rowInputs: (keyof RowInputs)[] = [
	'overview',
	'view',
	'folds',
	'unfolded',
	'showAll',
	'filter',
	'projects',
];

const textFit = ({text}: Filter, ...texts: (string | null)[]) => (text?.trim() ? matchScore(text, texts) : 1);

function countFailedMessages(messages: readonly MessageView[]): Map<string, number> {
	const counts = new Map<string, number>();
	for (const {to, state, reason} of messages) {
		if (state === 'delivered') counts.delete(to);
		if (state === 'failed' && reason !== 'withdrawn') counts.set(to, (counts.get(to) ?? 0) + 1);
	}
	return counts;
}

function sessionItems(
	{filter, showAll, overview}: RowInputs,
	sessions: SessionView[],
	handoffs: HandoffView[],
): RowItem[] {
	const byId = new Map(handoffs.map(handoff => [handoff.id, handoff]));
	const failures = countFailedMessages(overview.messages);
	const queues = new Map<string, MessageView[]>();
	for (const each of overview.messages)
		if (each.state === 'queued') queues.set(each.to, [...(queues.get(each.to) ?? []), each]);
	return sessions.map(session => {
		const handoff = session.handoff ? byId.get(session.handoff) : undefined;
		const fit =
			session.hidden && !showAll
				? 0
				: sessionScore(filter, session, handoff?.goal, overview.folders[session.cwd]?.branch);
		const {id, source, createdAt} = session;
		return {
			id,
			parent: source?.session,
			createdAt,
			session,
			handoff,
			fit,
			failedMessages: failures.get(id),
			queue: queues.get(id),
		};
	});
}

const offerItems = ({overview: {incoming}, filter}: RowInputs): RowItem[] =>
	(incoming?.offers ?? []).map(offer => ({
		id: `${offer.id} ${offer.remote}`,
		createdAt: offer.sharedAt,
		offer,
		fit: filter.status ? 0 : textFit(filter, offer.task, offer.goal, offer.sender),
	}));

/** The Handoffs view has the rest. */
const mostOffersInTree = 5;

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
		...offerItems(state)
			.filter(({fit}) => fit > 0)
			.slice(-mostOffersInTree),
	];
}

/** The sessions that the user has more to do with. Of a branch that has not landed, that is the last one on it. */
function listOpenSessions({sessions, unlanded = []}: ProjectSummary): SessionView[] {
	const last = unlanded.map(({path}) => sessions.findLast(({cwd}) => `${cwd}/`.startsWith(`${path}/`)));
	return sessions.filter(session => !isPast({session}) || last.includes(session));
}

/** Each project with what is open in it, or what a filter asks for. */
function projectItems(state: RowInputs): RowItem[] {
	const filter = {...state.filter, hideEnded: false};
	const groups = state.projects.map((summary): RowItem[] => {
		const {project, sessions, ready = []} = summary;
		const shown = filter.text || filter.status ? sessions : listOpenSessions(summary);
		const handoffs = filter.status
			? []
			: ready.map(handoff => ({id: handoff.id, handoff, fit: textFit(filter, handoff.task, handoff.goal)}));
		return [
			{
				id: project.id,
				createdAt: sessions.at(-1)?.createdAt,
				project,
				summary,
				fit: filter.status ? 0 : textFit(filter, project.root),
			},
			...[...sessionItems({...state, filter}, shown, []), ...handoffs].map(item => ({
				...item,
				parent: project.id,
				project,
			})),
		];
	});
	return groups.flat();
}

const messageItems = ({overview, filter}: RowInputs): RowItem[] =>
	overview.messages.map(message => ({id: message.id, message, fit: textFit(filter, message.text, message.from)}));

const handoffItems = (state: RowInputs): RowItem[] => [
	...state.overview.handoffs
		.filter(handoff => state.showAll || !handoff.archived)
		.map(handoff => ({id: handoff.id, handoff, fit: textFit(state.filter, handoff.task, handoff.goal)})),
	...offerItems(state),
];

const itemsByView = {sessions: treeItems, handoffs: handoffItems, messages: messageItems, projects: projectItems};

export function buildRows(state: RowInputs): Row[] {
	const items = itemsByView[state.view](state);
	const shown = withSources(items, ({fit}) => fit > 0);
	// A fold must not hide what is looked for.
	const isLooking = Boolean(state.filter.text || state.filter.status);
	const folded = isLooking || state.view === 'projects' ? shown : foldLines(shown, state.unfolded);
	const groups = state.view === 'sessions' || state.view === 'projects' ? splitByActivity(folded) : [folded];
	return groups
		.flatMap(group => layOut(group, isLooking ? undefined : state.folds))
		.map(({node, prefix, folded, hasForks}) => Object.assign(node, {prefix, folded, hasForks}));
}

export const sessionName = ({sessions}: Overview, id: string | null | undefined) =>
	sessions.findLast(session => session.id === id)?.name ?? 'unknown';

/** It has ended, and the user has nothing more to do with it. */
const isPast = ({session}: Pick<RowItem, 'session'>) =>
	session?.status === 'ended' && !session.cutOff && !findWant(session);

const isActive = (item: RowItem) =>
	item.session
		? !isPast(item)
		: Boolean(item.handoff?.scribe || (item.project && item.handoff) || item.summary?.unlanded?.length);

/** The only fork of each item that has exactly one. */
function findOnlyForks(items: readonly RowItem[]): Map<string, RowItem | undefined> {
	const only = new Map<string, RowItem | undefined>();
	for (const item of items) {
		if (item.parent !== undefined) only.set(item.parent, only.has(item.parent) ? undefined : item);
	}
	return only;
}

/**
 * Takes items that come oldest first. A past session that went on in exactly one other gives way to that one, unless
 * the end of their line is among the `unfolded`. The items are changed in place.
 */
function foldLines(items: readonly RowItem[], unfolded: ReadonlySet<string>): RowItem[] {
	const onlyForks = findOnlyForks(items);
	const ends = new Map<string, RowItem>();
	const kept: RowItem[] = [];
	for (const item of items.toReversed()) {
		const fork = onlyForks.get(item.id);
		const end = fork?.session && isPast(item) ? ends.get(fork.id) : undefined;
		ends.set(item.id, end ?? item);
		if (end && !unfolded.has(end.id)) {
			// The line keeps the place of its first session, so that a fork does not move it.
			Object.assign(end, {parent: item.parent, createdAt: item.createdAt});
			end.earlier ??= [];
			end.earlier.push(item.id);
			continue;
		}
		if (end) for (const member of [item, end]) member.lineEnd = end.id;
		kept.push(item);
	}
	return kept.reverse();
}

/** The items of the trees in which something runs or wants the user, and then all the others. */
function splitByActivity(items: readonly RowItem[]): RowItem[][] {
	const roots = new Map<string | undefined, string>();
	for (const {id, parent} of items) roots.set(id, roots.get(parent) ?? id);
	const activeRoots = new Set(items.filter(isActive).map(({id}) => roots.get(id)));
	const isInActiveTree = ({id}: RowItem) => activeRoots.has(roots.get(id));
	return [items.filter(isInActiveTree), items.filter(item => !isInActiveTree(item))];
}
