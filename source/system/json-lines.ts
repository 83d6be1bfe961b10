import {closeSync, openSync, readSync} from 'node:fs';

/** A longer line is passed over, which bounds memory whatever the file holds. */
const longestLine = 24 * 1024 * 1024;
const largestRead = 1024 * 1024;

/** `text` is absent for a line that is too long. `start` and `end` are offsets in the file. */
export type Line = {text?: string; start: number; end: number};

const quote = 0x22;
const backslash = 0x5c;
const space = 0x20;
const newline = 0x0a;

function findClosingQuote(json: Buffer, opening: number): number {
	for (let at = json.indexOf(quote, opening + 1); at >= 0; at = json.indexOf(quote, at + 1)) {
		let escapes = 0;
		while (json[at - 1 - escapes] === backslash) escapes++;
		if (escapes % 2 === 0) return at;
	}
	return json.length;
}

/**
 * Cuts each long JSON string before it is decoded: strings of many megabytes pile up faster than they are collected.
 * A cut falls at a space, so it splits no character, escape or secret.
 */
export function abridged(json: Buffer, longest: number): string {
	if (json.length <= longest) return json.toString();
	let text = '';
	let copiedUpTo = 0;
	let opening = json.indexOf(quote);
	while (opening >= 0) {
		const closing = findClosingQuote(json, opening);
		if (closing - opening > longest) {
			const lastSpace = json.subarray(opening, opening + longest).lastIndexOf(space);
			const cut = opening + Math.max(1, lastSpace);
			text += `${json.toString('utf8', copiedUpTo, cut)} …`;
			copiedUpTo = closing;
		}
		opening = json.indexOf(quote, closing + 1);
	}
	return text + json.toString('utf8', copiedUpTo);
}

/** The lines of a JSON Lines file from a byte offset on, in constant memory. */
export function* readLines(path: string, from = 0, longestString = 64 * 1024): Generator<Line> {
	const file = openSync(path, 'r');
	let buffer = Buffer.allocUnsafe(256 * 1024);
	let filled = 0;
	// Both are offsets in the file. A line that starts before the buffer was too long to keep.
	let bufferStart = from;
	let lineStart = from;

	function lineEndingAt(index: number): Line {
		const isKept = lineStart >= bufferStart;
		const text = isKept ? abridged(buffer.subarray(lineStart - bufferStart, index), longestString) : undefined;
		return {text, start: lineStart, end: bufferStart + index};
	}

	/** Drops all but the unfinished line, and grows the buffer if that line fills it. */
	function makeRoom(): void {
		const isTooLong = lineStart < bufferStart || bufferStart + filled - lineStart >= longestLine;
		const dropped = isTooLong ? filled : lineStart - bufferStart;
		if (dropped > 0) buffer.copyWithin(0, dropped, filled);
		bufferStart += dropped;
		filled -= dropped;
		if (filled === buffer.length) buffer = Buffer.concat([buffer], longestLine);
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
