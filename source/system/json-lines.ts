import {closeSync, openSync, readSync} from 'node:fs';
import {tryStat} from './files.js';

/** A longer line is passed over, which bounds memory whatever the file holds. */
const longestLine = 24 * 1024 * 1024;
const largestRead = 1024 * 1024;

/** `text` is absent for a line that is too long. `start` and `end` are offsets in the file. */
export type Line = {text?: string; start: number; end: number};
export type RawLine = {bytes?: Buffer; start: number; end: number};

const quote = 0x22;
const backslash = 0x5c;
const space = 0x20;
const newline = 0x0a;
const letterN = 0x6e;

function findClosingQuote(json: Buffer, opening: number): number {
	for (let at = json.indexOf(quote, opening + 1); at >= 0; at = json.indexOf(quote, at + 1)) {
		let escapes = 0;
		while (json[at - 1 - escapes] === backslash) escapes++;
		if (escapes % 2 === 0) return at;
	}
	return json.length;
}

/** How far a cut may move to fall between words. */
const longestWord = 2048;
const longestEscape = 6;

function isBetweenWords(json: Buffer, at: number): boolean {
	const isLineBreak = json[at] === backslash && json[at + 1] === letterN && json[at - 1] !== backslash;
	return json[at] === space || isLineBreak;
}

function isBetweenCharacters(json: Buffer, at: number): boolean {
	const isInsideCharacter = ((json[at] ?? 0) & 0xc0) === 0x80;
	return !isInsideCharacter && !json.subarray(Math.max(0, at - longestEscape), at).includes(backslash);
}

/** The first place on the way from `from` to `to` that splits no word, and so no secret; or else no character. */
function findCut(json: Buffer, from: number, to: number): number {
	const step = Math.sign(to - from);
	const reach = Math.min(Math.abs(to - from), longestWord);
	for (const isFit of [isBetweenWords, isBetweenCharacters]) {
		for (let moved = 0; moved < reach; moved++) if (isFit(json, from + moved * step)) return from + moved * step;
	}
	return to;
}

/**
 * Leaves out the middle of each long JSON string, and says so in its place. This happens before it is decoded, since
 * strings of many megabytes pile up faster than they are collected.
 */
export function abridged(json: Buffer, longest: number): string {
	if (json.length <= longest) return json.toString();
	const half = Math.floor(longest / 2);
	let text = '';
	let copiedUpTo = 0;
	let opening = json.indexOf(quote);
	while (opening >= 0) {
		const start = opening + 1;
		const end = findClosingQuote(json, opening);
		if (end - start > longest) {
			const gapStart = findCut(json, start + half, start);
			const gapEnd = findCut(json, end - half, end);
			text += json.toString('utf8', copiedUpTo, gapStart);
			text += `\\n[Forkline left out about ${gapEnd - gapStart} bytes here]\\n`;
			copiedUpTo = gapEnd;
		}
		opening = json.indexOf(quote, end + 1);
	}
	return text + json.toString('utf8', copiedUpTo);
}

/** The lines of a JSON Lines file from a byte offset on, in constant memory. */
export function* readLines(path: string, from = 0, longestString = 64 * 1024): Generator<Line> {
	for (const {bytes, start, end} of readRawLines(path, from))
		yield {text: bytes && abridged(bytes, longestString), start, end};
}

/** The lines of a file, not yet decoded. The next line overwrites the `bytes` of this one. */
export function* readRawLines(path: string, from = 0): Generator<RawLine> {
	const file = openSync(path, 'r');
	let buffer = Buffer.allocUnsafe(256 * 1024);
	let filled = 0;
	// Both are offsets in the file. A line that starts before the buffer was too long to keep.
	let bufferStart = from;
	let lineStart = from;

	function lineEndingAt(index: number): RawLine {
		const isKept = lineStart >= bufferStart;
		const bytes = isKept ? buffer.subarray(lineStart - bufferStart, index) : undefined;
		return {bytes, start: lineStart, end: bufferStart + index};
	}

	/** Drops all but the unfinished line, and grows the buffer if that line fills it. */
	function makeRoom(): void {
		const isTooLong = lineStart < bufferStart || bufferStart + filled - lineStart >= longestLine;
		const dropped = isTooLong ? filled : lineStart - bufferStart;
		if (dropped > 0) buffer.copyWithin(0, dropped, filled);
		bufferStart += dropped;
		filled -= dropped;
		if (filled < buffer.length) return;
		// The part of it that is never written to takes no memory.
		const larger = Buffer.allocUnsafe(longestLine);
		buffer.copy(larger);
		buffer = larger;
	}

	try {
		for (;;) {
			const scanned = filled;
			const room = Math.min(buffer.length - filled, largestRead);
			filled += readSync(file, buffer, filled, room, bufferStart + filled);
			if (filled === scanned) break;
			const bytes = buffer.subarray(0, filled);
			for (let end = bytes.indexOf(newline, scanned); end >= 0; end = bytes.indexOf(newline, end + 1)) {
				yield lineEndingAt(end);
				lineStart = bufferStart + end + 1;
			}
			makeRoom();
		}
		if (bufferStart + filled > lineStart) yield lineEndingAt(filled);
	} finally {
		closeSync(file);
	}
}

const shortestEnd = 32 * 1024;
const longestEnd = 8 * 1024 * 1024;

/** The offsets at which ever longer ends of a file, or of its first `size` bytes, start. An empty or missing file has none. */
export function* listEnds(path: string, size = tryStat(path)?.size): Generator<number> {
	if (!size) return;
	for (let length = shortestEnd; length <= longestEnd; length *= 4) {
		yield Math.max(0, size - length);
		if (length >= size) return;
	}
}

/** Gives `search` ever longer ends of a file, each by its offset, until it finds something. */
export function searchEnds<Found>(
	path: string,
	search: (from: number) => Found | undefined,
	size?: number,
): Found | undefined {
	for (const from of listEnds(path, size)) {
		const found = search(from);
		if (found !== undefined) return found;
	}
	return undefined;
}
