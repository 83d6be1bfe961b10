// Makes the one line that stands for a text: redacted first, so that no cut can leave part of a secret.

import {findEnvValues} from '../../documents/secrets/env-values.js';
import {findByPattern} from '../../documents/secrets/patterns.js';
import {redact} from '../../documents/secrets/redact.js';
import {printable, withoutColours} from '../../text/printable.js';

const longestLine = 160;

/** More than a line can show, and more than any secret takes. */
const longestScan = 8000;

/** The scanner is slow to load, and each secret that it knows is one long word. */
async function redactIfNeeded(text: string): Promise<string> {
	const mayHoldSecret = /\S{20}/.test(text) || [...findByPattern(text), ...findEnvValues(text)].length > 0;
	return mayHoldSecret ? redact(text) : text;
}

function fitOnLine(text: string): string {
	const characters = [...printable(text.replace(/\s+/g, ' ').trim())];
	return characters.length > longestLine ? `${characters.slice(0, longestLine - 1).join('')}…` : characters.join('');
}

export async function makeOpeningLine(text: string): Promise<string> {
	const start = text.length > longestScan ? text.slice(0, longestScan).replace(/\S{1,2048}$/, '') : text;
	return fitOnLine(await redactIfNeeded(withoutColours(start)));
}

const codeBlock = /^ *```.*?^ *```/gms;
const lineMark = /^\s*(?:#{1,6}|[-*+>]|\d{1,3}[.)])\s+/;

/** The lines that hold words, with no Markdown. Code counts only in a text that has nothing else. */
function listProseLines(text: string): string[] {
	const prose = text.replace(codeBlock, '').trim() || text.replace(/^ *```.*$/gm, '');
	const lines = prose.split('\n').map(line =>
		line
			.replace(lineMark, '')
			.replace(/\*\*|`/g, '')
			.trim(),
	);
	return lines.filter(line => /[^\s|:*_=-]/.test(line));
}

const splitSentences = (line: string) => line.split(/(?<=[.!?])\s+(?=[^\p{Ll}])|(?<=[。！？])/u);
const isQuestion = (sentence: string) => /[?？]["')_*]*$/.test(sentence);

/** A closing question may be followed by this many lines, such as its options. */
const linesAfterQuestion = 5;

/** A last line of up to this length is shown whole. */
const shortLine = 60;

/** The closing question of a reply, or else its last sentence. */
export async function makeClosingLine(text: string): Promise<string> {
	const end = text.length > longestScan ? text.slice(-longestScan).replace(/^\S{1,2048}/, '') : text;
	const lines = listProseLines(await redactIfNeeded(withoutColours(end))).slice(-1 - linesAfterQuestion);
	const question = lines.flatMap(splitSentences).findLast(isQuestion);
	const last = lines.at(-1) ?? '';
	return fitOnLine(question ?? (last.length <= shortLine ? last : (splitSentences(last).at(-1) ?? '')));
}
