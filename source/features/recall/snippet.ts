import {foldText} from '../../text/fold.js';

const shown = {before: 80, after: 160};

/** Folding changes lengths, so the place of a word in the text itself is found by halving. */
function locate(text: string, word: string): number {
	const foldedPlace = foldText(text).indexOf(word);
	let low = 0;
	let high = text.length;
	while (low < high) {
		const middle = (low + high) >> 1;
		if (foldText(text.slice(0, middle)).length < foldedPlace) low = middle + 1;
		else high = middle;
	}
	return low;
}

/** One line of a text, around the first place where it holds a folded word. */
export function makeSnippet(text: string, word: string): string {
	const isShort = text.length <= shown.before + shown.after;
	const place = isShort ? 0 : locate(text, word);
	const start = Math.max(0, place - shown.before);
	const end = isShort ? text.length : place + word.length + shown.after;
	const wholeCharacters = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
	// A slice would keep the whole text in memory, and a copy does not.
	const line = Buffer.from(wholeCharacters.replace(/\s+/g, ' ').trim()).toString();
	return `${start > 0 ? '… ' : ''}${line}${end < text.length ? ' …' : ''}`;
}
