// Finds words in folded text. A filter can prove that a word is absent without the text being read.
import {foldText} from '../../text/case-fold.js';

const separator = 0;

/** Many texts, folded, in one run of bytes that can be searched at once. */
export const foldTogether = (texts: readonly string[]) =>
	Buffer.from(texts.map(text => `${foldText(text).replaceAll('\0', ' ')}\0`).join(''));

/** Which of the texts that were folded together hold all the words, by their places in the list. */
export function findMatchingTexts(folded: Buffer, [first, ...others]: readonly Buffer[]): number[] {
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

/** `gram` holds three or four bytes. The filter has `2 ** (32 - shift)` bits. */
const pickBit = (gram: number, shift: number) => Math.imul(gram, 0x9e3779b1) >>> shift;

const findShift = (filterLength: number) => Math.clz32(filterLength * 8) + 1;

function addGram(filter: Uint8Array, gram: number, shift: number): void {
	const bit = pickBit(gram, shift);
	filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
}

/** A Bloom filter of every three and four bytes in a row of a text, with one or two bits for each byte. */
export function makeFilter(text: Uint8Array): Buffer {
	const filter = Buffer.alloc(2 ** Math.ceil(Math.log2(Math.max(64, text.length / 8))));
	const shift = findShift(filter.length);
	let gram = 0;
	for (let index = 0; index < text.length; index++) {
		gram = (gram << 8) | (text[index] ?? 0);
		addGram(filter, gram, shift);
		addGram(filter, gram & 0xffffff, shift);
	}
	return filter;
}

const listGramsOfLength = (word: Buffer, length: number) =>
	Array.from({length: Math.max(0, word.length - length + 1)}, (_, start) => word.readIntBE(start, length));

/** A word of under three bytes has no grams, so no filter rules it out. */
export function listGrams(word: Buffer): number[] {
	return [...listGramsOfLength(word, 4), ...listGramsOfLength(word, 3).map(gram => gram & 0xffffff)];
}

/** Asks the filter that has `length` bytes from `start` on. */
export function mayHold(filters: Uint8Array, start: number, length: number, grams: readonly number[]): boolean {
	const shift = findShift(length);
	return grams.every(gram => {
		const bit = pickBit(gram, shift);
		return ((filters[start + (bit >>> 3)] ?? 0) & (1 << (bit & 7))) !== 0;
	});
}
