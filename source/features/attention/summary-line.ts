// Makes the one line that stands for a text: redacted first, so that no cut can leave part of a secret.

import {findClosingQuestion} from '../../documents/conversation/replies.js';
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

/** A last line of up to this length is shown whole. */
const shortLine = 60;

/** What an agent says to be polite, when nothing waits for the user. */
const courtesy =
	/^(?:(?:just|please|and|but|otherwise,?) )?(?:let me know|feel free|(?:i['’]m )?happy to|hope (?:this|that)|say the word)\b|^if you .*, (?:just )?(?:let me know|say so)|\b(?:anything|something) else\b|\b(?:how|what)(?: else)? can i (?:help|do for you)/i;
const request = /\b(?:(?:let me know|tell me) (?:which|whether)|please (?:confirm|choose|pick|clarify|decide))\b/i;
const addressesUser = /\b(?:you|your|i|me|we|us|which|or|ok|okay)\b/i;

/** A question that more text follows may be one that the agent answers itself, as in "Why did it fail? Because…". */
function findQuestion(text: string, last: string): string | undefined {
	if (request.test(last)) return last;
	const lines = listProseLines(findClosingQuestion(text) ?? '');
	const sentences = lines.flatMap(splitSentences).filter(each => !courtesy.test(each));
	const question = sentences.findLast(isQuestion);
	if (question === undefined || /["”]$/.test(question)) return undefined;
	return question === sentences.at(-1) || addressesUser.test(question) || /[^\p{ASCII}]{4}/u.test(question)
		? question
		: undefined;
}

/** The closing question of a reply, or else its last sentence that says something. */
export async function readEnding(text: string): Promise<{line: string; asks: boolean}> {
	const end = text.length > longestScan ? text.slice(-longestScan).replace(/^\S{1,2048}/, '') : text;
	const clean = await redactIfNeeded(withoutColours(end));
	const lines = listProseLines(clean).slice(-6).map(splitSentences);
	const saying = lines.map(line => line.filter(each => request.test(each) || !courtesy.test(each)));
	const last = saying.findLast(line => line.length > 0) ?? lines.at(-1) ?? [];
	const question = findQuestion(clean, last.at(-1) ?? '');
	const whole = last.join(' ');
	return {
		line: fitOnLine(question ?? (whole.length <= shortLine ? whole : (last.at(-1) ?? ''))),
		asks: question !== undefined,
	};
}

/** When a usage limit ends, if its error says so. */
export function findReset(error: string): string | undefined {
	const time = /\b(?:resets?|try again) ((?:(?:at|in|on|after) )?[^\n·∙.]*?\d[^\n·∙]*?)(?:\.\s|\.?$| ?[·∙])/im.exec(
		error,
	)?.[1];
	return time && fitOnLine(time).slice(0, 60);
}
