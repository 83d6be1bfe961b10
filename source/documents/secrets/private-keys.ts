// A PEM private key: whole or cut at either end, escaped, or with a prefix on each line, as grep, diff and logs print it.
import type {Secret} from './places.js';

/** A key's first or last line, or the fixed start of its body, for a key that is shown with neither. */
const marker =
	/-----(?<edge>BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----|Private-Lines: \d+|(?<![A-Za-z\d+/])(?:MII[A-Za-z\d+/]{3}IBA(?:DANBg|AKC)|b3BlbnNzaC1rZXktdjE)[A-Za-z\d+/=]{20,}/g;

/** More than the longest key takes, with its prefixes. */
const reach = 24_000;

const lineBreak = /\r?\n|(?:\\{1,2}r)?\\{1,2}n/g;
const bodyLine = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{16,}={0,2}(?=[\s"'`,;+\\…|$]{0,12}$)/;
const shortLine = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{1,15}={0,2}(?=[\s"'`,;+\\]{0,12}$)/;
/** An encrypted key has headers, and then an empty line. */
const headerLine = /(?:Proc-Type|DEK-Info|Version|Comment): |^[^A-Za-z\0]*$|[:-]\d+[:-]$/;
const bodyOnOneLine = /(?:[ \t]{0,4}[A-Za-z\d+/=]{16,})+(?: [A-Za-z\d+/=]{1,15})? ?/y;

type Line = {start: number; text: string};

/** Lines are made as they are asked for, so a marker with no key after it costs one line. */
function* linesFrom(text: string, from: number): Generator<Line> {
	const part = text.slice(from, from + reach);
	let start = 0;
	for (const {index, 0: ending} of part.matchAll(lineBreak)) {
		yield {start: from + start, text: part.slice(start, index)};
		start = index + ending.length;
	}
	yield {start: from + start, text: part.slice(start)};
}

/** Where the body that follows `from` ends. */
function findEnd(text: string, from: number): number {
	bodyOnOneLine.lastIndex = from;
	let end = from + (bodyOnOneLine.exec(text)?.[0].length ?? 0);
	const rest = end;
	let skipped = 0;
	for (const line of linesFrom(text, rest)) {
		const last = /-----END [A-Z\d ]{0,50}-----/.exec(line.text.slice(0, 400));
		if (last) return end > from ? line.start + last.index + last[0].length : from;
		if (line.start === rest) {
			if (/[A-Za-z\0]/.test(line.text.slice(0, 400))) break;
			continue;
		}
		const body = bodyLine.exec(line.text);
		if (body) end = line.start + body.index + body[0].length;
		// The body's last line is short, and PGP adds a checksum.
		else if (++skipped > 5 || !(headerLine.test(line.text) || (end > from && shortLine.test(line.text)))) break;
	}
	return end;
}

/** Where the body that comes before a key's last line starts. */
function findStart(text: string, after: number, before: number): number {
	let start = before;
	const lines = [...linesFrom(text.slice(0, before), Math.max(after, before - reach))].reverse();
	for (const [number, line] of lines.entries()) {
		const body = bodyLine.exec(line.text);
		// An output may be cut within a line.
		const cut = start < before && /(?:^|…)[A-Za-z\d+/]{1,15}$/.exec(line.text);
		if (body || cut) start = line.start + ((body || cut || undefined)?.index ?? 0);
		if (!body && (start < before || number > 2 || line.text.includes('\0'))) break;
	}
	return start;
}

export function* findPrivateKeys(text: string): Generator<Secret> {
	let done = 0;
	for (const {index, 0: found, groups} of text.matchAll(marker)) {
		if (index < done) continue;
		const after = index + found.length;
		const start = groups?.edge === 'END' ? findStart(text, done, index) : index;
		const end = groups?.edge === 'END' ? after : findEnd(text, after);
		if (start < index || end > after || /^[Mb]/.test(found)) yield {kind: 'key', start, end};
		done = end;
	}
}
