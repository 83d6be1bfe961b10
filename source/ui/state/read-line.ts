import type {Overview} from '../../api/overview.js';
import type {HandoffView} from '../../tracker/views.js';

const mostBefore = 3;

/** A handoff's place among those before and right after it; nothing if it is alone on its line. */
export function describeLine({handoffs}: Overview, id: string): string | undefined {
	const byId = new Map(handoffs.map(handoff => [handoff.id, handoff]));
	const findPrevious = (handoff?: HandoffView) => (handoff?.previous ? byId.get(handoff.previous) : undefined);
	const before: string[] = [];
	// Each handoff is newer than the one before it, so this ends.
	for (let each = findPrevious(byId.get(id)); each; each = findPrevious(each)) before.unshift(each.task);
	const after = handoffs.filter(({previous}) => previous === id).map(({task}) => task);
	if (before.length === 0 && after.length === 0) return undefined;
	const leftOut = before.length > mostBefore ? [`${before.length - mostBefore} earlier`] : [];
	const next = after.length > 0 ? [after.join(', ')] : [];
	return [...leftOut, ...before.slice(-mostBefore), 'this', ...next].join(' → ');
}
