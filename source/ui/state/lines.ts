// A line of forks shows as its end, and the trees in which something runs come first.
import {findWant} from '../../model/sessions/attention.js';
import type {RowItem} from './rows.js';

/** It has ended, and the user has nothing more to do with it. */
const isPast = ({session}: RowItem) => session?.status === 'ended' && !session.cutOff && !findWant(session);

const isActive = (item: RowItem) => (item.session ? !isPast(item) : Boolean(item.handoff?.scribe));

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
export function foldLines(items: readonly RowItem[], unfolded: ReadonlySet<string>): RowItem[] {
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
export function splitByActivity(items: readonly RowItem[]): RowItem[][] {
	const roots = new Map<string | undefined, string>();
	for (const {id, parent} of items) roots.set(id, roots.get(parent) ?? id);
	const activeRoots = new Set(items.filter(isActive).map(({id}) => roots.get(id)));
	const isInActiveTree = ({id}: RowItem) => activeRoots.has(roots.get(id));
	return [items.filter(isInActiveTree), items.filter(item => !isInActiveTree(item))];
}
