// How a document spells a command, a path and an outcome.

import {isAbsolute, relative} from 'node:path';
import {count} from '../text/template.js';
import type {RunOutcome} from './checks/outcome.js';

/** Two commands that differ only in their spaces count as one. */
export const collapseSpaces = (text: string) => text.trim().replace(/\s+/g, ' ');

// Only a word of ASCII can be part of a secret, and many scripts put no spaces between their words.
const firstWord = /^[!-~\ufffd]*\s*/;
const wordCharacter = /[!-~\ufffd]/;

/** Cuts between words, since part of a secret would slip past the scanner. */
export function clip(text: string, longest: number): string {
	if (text.length <= longest) return text.trim();
	// A slice would keep a huge original in memory, and a copy does not.
	const start = Buffer.from(text.slice(0, longest)).toString();
	let cut = start.length;
	while (cut > 0 && wordCharacter.test(start.charAt(cut - 1))) cut--;
	return `${start.slice(0, cut).trimEnd()} …`.trim();
}

/** The same, but it keeps the end. */
export function clipStart(text: string, longest: number): string {
	if (text.length <= longest) return text.trim();
	const end = Buffer.from(text.slice(-longest)).toString();
	return `… ${end.replace(firstWord, '')}`.trim();
}

/** The start and the end of a text, in about `bytes` bytes. `length` is that of the whole, if it has been shortened before. */
export function shorten(text: string, bytes: number, length = text.length): string {
	const size = Buffer.byteLength(text);
	if (size <= bytes) return text;
	const characters = Math.floor((bytes * text.length) / size);
	const start = clip(text, Math.floor((characters * 2) / 3));
	const end = clipStart(text, Math.floor(characters / 3));
	return `${start}\n[Forkline left out about ${count(length - start.length - end.length, 'character')} here]\n${end}`;
}

/** A path from the top folder, if it lies inside; any other path as it is. */
export function shortenPath(path: string, top: string): string {
	if (!isAbsolute(path)) return path;
	const fromTop = relative(top, path);
	return fromTop.startsWith('..') ? path : fromTop;
}

export function outcomeWords({outcome, exitCode}: {outcome: RunOutcome; exitCode?: number | null}): string {
	if (outcome === 'unfinished') return 'no outcome';
	if (outcome === 'empty') return 'ran no tests';
	if (outcome === 'hidden') return 'exit status hidden';
	return outcome === 'failed' && exitCode ? `failed, exit ${exitCode}` : outcome;
}
