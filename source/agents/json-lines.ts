import {closeSync, openSync, readSync} from 'node:fs';

/** A longer line is passed over, which bounds memory whatever the file holds. */
const longestLine = 24 * 1024 * 1024;

/** `text` is absent for a line that is too long. */
export type Line = {text?: string; start: number; end: number};

const [quote, backslash, space] = [0x22, 0x5c, 0x20];

function closingQuote(json: Buffer, opening: number): number {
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
	let text = '';
	let kept = 0;
	for (let opening = json.length > longest ? json.indexOf(quote) : -1; opening >= 0; ) {
		const closing = closingQuote(json, opening);
		if (closing - opening > longest) {
			const cut = opening + Math.max(1, json.subarray(opening, opening + longest).lastIndexOf(space));
			text += `${json.toString('utf8', kept, cut)} …`;
			kept = closing;
		}
		opening = json.indexOf(quote, closing + 1);
	}
	return text + json.toString('utf8', kept);
}

/** The lines of a JSON Lines file from a byte offset on, in constant memory. */
export function* readLines(path: string, from = 0, longestString = 64 * 1024): Generator<Line> {
	const file = openSync(path, 'r');
	let buffer = Buffer.allocUnsafe(256 * 1024);
	// `base` is the file offset of the buffer's first byte, `start` that of the line being read.
	let [base, start, filled] = [from, from, 0];
	const line = (end: number): Line => ({
		text: start < base ? undefined : abridged(buffer.subarray(start - base, end), longestString),
		start,
		end: base + end,
	});
	try {
		for (;;) {
			const scanned = filled;
			filled += readSync(file, buffer, filled, Math.min(buffer.length - filled, 1 << 20), base + filled);
			if (filled === scanned) break;
			const bytes = buffer.subarray(0, filled);
			for (let end = bytes.indexOf(0x0a, scanned); end >= 0; end = bytes.indexOf(0x0a, end + 1)) {
				yield line(end);
				start = base + end + 1;
			}
			const done = start < base || base + filled - start >= longestLine ? filled : start - base;
			if (done > 0) buffer.copyWithin(0, done, filled);
			base += done;
			filled -= done;
			if (filled === buffer.length) buffer = Buffer.concat([buffer], longestLine);
		}
		if (base + filled > start) yield line(filled);
	} finally {
		closeSync(file);
	}
}
