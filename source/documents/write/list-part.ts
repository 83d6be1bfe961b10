import {bullets} from './markup.js';

type Limits = {
	bytes?: number;
	most?: number;
	keep?: 'first' | 'last';
	/** How many there are in all, if some were left out already. */
	total?: number;
};

/** A heading and as many of its items as fit, with the number left out; nothing if there are none. */
export function listPart(heading: string, items: readonly string[], limits: Limits = {}): string | undefined {
	const {bytes = 2000, most = 40, keep = 'last', total = items.length} = limits;
	if (total === 0) return undefined;
	const shown: string[] = [];
	let size = 0;
	for (const item of keep === 'last' ? items.toReversed() : items) {
		size += Buffer.byteLength(item) + 3;
		if (shown.length === most || (size > bytes && shown.length > 0)) break;
		shown.push(item);
	}
	if (keep === 'last') shown.reverse();
	if (total > shown.length) shown.push(`and ${total - shown.length} more, left out for room`);
	return `### ${heading}\n\n${bullets(shown)}`;
}
