import type {Status} from './status.js';
/** Why a session wants the user, in the order of the queue. */
export const wants = ['needs you', 'asked you', 'failed', 'full', 'done'] as const;
export type Want = (typeof wants)[number];

type Facts = {
	status: Status;
	error: string | null;
	unread: boolean;
	asks: string | null;
	nearlyFull: boolean;
	hidden: boolean;
	changedAt: number;
};

export function findWant({status, error, unread, asks, nearlyFull, hidden}: Facts): Want | undefined {
	if (hidden) return undefined;
	if (status === 'waiting') return 'needs you';
	if (asks) return 'asked you';
	if (unread && error) return 'failed';
	if (nearlyFull && status === 'idle') return 'full';
	return unread ? 'done' : undefined;
}

/** The words of a desktop notice. The screen and the hooks both use them, so that it is shown once. */
export function describeWant(name: string, want: Want): string {
	if (want === 'full') return `${name} is nearly full`;
	return want === 'done' ? `${name} is done` : `${name} ${want}`;
}

/** The items whose sessions want the user: by their reason, and then those that have waited longest. */
export function queueUp<Item extends {session: Facts}>(items: readonly Item[]): (Item & {want: Want})[] {
	const wanting = items.flatMap(item => {
		const want = findWant(item.session);
		return want ? [{want, ...item}] : [];
	});
	return wanting.sort(
		(one, other) =>
			wants.indexOf(one.want) - wants.indexOf(other.want) || one.session.changedAt - other.session.changedAt,
	);
}

/** From this share of the point at which it compacts, a session is near it. */
const nearShare = 0.8;

export const isNearCompaction = (context?: {tokens: number; compactsAt?: number} | null) =>
	context?.compactsAt !== undefined && context.tokens >= nearShare * context.compactsAt;
