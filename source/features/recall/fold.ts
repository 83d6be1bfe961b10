import {foldText} from '../../text/fold.js';

const separator = 0;

/** Many texts, folded, in one run of bytes that can be searched at once. */
export const foldTogether = (texts: readonly string[]) =>
	Buffer.from(texts.map(text => `${foldText(text).replaceAll('\0', ' ')}\0`).join(''));

/** Which of the texts that were folded together hold all the words, by their places in the list. */
export function findHolders(folded: Buffer, [first, ...others]: readonly Buffer[]): number[] {
	if (!first || !others.every(word => folded.includes(word))) return [];
	const places: number[] = [];
	let place = 0;
	let start = 0;
	for (let hit = folded.indexOf(first); hit >= 0; hit = folded.indexOf(first, start)) {
		let end = folded.indexOf(separator, start);
		for (; end < hit; place++) {
			start = end + 1;
			end = folded.indexOf(separator, start);
		}
		const text = folded.subarray(start, end);
		if (others.every(word => text.includes(word))) places.push(place);
		start = end + 1;
		place++;
	}
	return places;
}
