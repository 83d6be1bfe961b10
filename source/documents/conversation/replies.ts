// "2" and "go ahead" mean nothing without the question or the proposal that they answer.
import {clip, clipStart, collapseSpaces} from '../format.js';
import type {Entry} from './entries.js';

const listLines = (reply: string) =>
	reply
		.slice(-20_000)
		.replace(/^ *```.*?^ *```/gms, '')
		.split('\n')
		.map(line => collapseSpaces(line.replace(/\*\*|`/g, '')))
		.filter(line => /[^\s|:*_=#-]/.test(line));

const listItem = /^(?:#{1,6} |\|? ?(?:option )?\(?(?:\d{1,2}|[a-h])(?:[.):]| [|—–-]) |[-*•] )/i;
const question = /[?？](?:["')_*\s]|$)/;

/** The end of a reply, from its closing question on. A question may be followed by its options, or by one remark. */
export function findClosingQuestion(reply: string): string | undefined {
	const lines = listLines(reply);
	const start = lines.findLastIndex(line => question.test(line));
	const remarks = lines.slice(start + 1).filter(line => !listItem.test(line));
	const isClosing = start >= 0 && remarks.length <= 1 && lines.length - start <= 10;
	return isClosing ? lines.slice(start).join('\n') : undefined;
}

const assent =
	/^\W*(?:y(?:es|ep|eah|up|a)?|no(?:pe)?|nah|ok(?:ay)?|sure|fine|agreed?|approved?|confirm(?:ed)?|correct|right|lgtm|both|neither|all(?: of (?:them|it))?|(?:sounds|looks) (?:good|great)|(?:please )?(?:go (?:ahead|for it|with)|proceed|(?:do|apply|fix|implement|try|ship|add|use) (?:it|that|this|them|these|those|both|all|so|the (?:plan|first|second|last|fix(?:es)?))|implement)|let['’]?s (?:do|go|try|start|proceed|implement)|the (?:first|second|third|last|former|latter))\b(?![-'’])/i;
/** A number or a letter that stands alone. */
const choice = /(?<![\w./:-])(\d{1,2}|[A-D](?! [a-z]{3})|(?<=^|[Oo]ption )[a-d](?=[.)]|$))(?![\w/-]|[.:]\w)/g;
const pointer =
	/\b(?:the|your|those|these) (?:plan|fix|rest|change|suggestion|improvement|recommendation|proposal|approach)/i;
const plainOrder = /^(?:commit|push|merge|run|rebase|deploy|thanks?|create|make|open)\b/i;
const ownQuestion = /^(?:but |and |so )?(?:why|how|what|where|when|which|who)\b.*\?/is;
const offer =
	/\b(?:let me know|say the word|if you(?:'d| would)? (?:like|want)|i (?:can|could|recommend|suggest|propose))\b/i;

const listChoices = (prompt: string) => [...prompt.matchAll(choice)].flatMap(([, mark]) => mark ?? []);

function needsReply(prompt: string, reply: string): boolean {
	if (prompt.length > 600 || ownQuestion.test(prompt)) return false;
	if (assent.test(prompt)) return true;
	if (prompt.length > 200) return false;
	if (pointer.test(prompt) || (listChoices(prompt).length > 0 && listLines(reply).some(line => listItem.test(line))))
		return true;
	if (findClosingQuestion(reply) !== undefined || offer.test(listLines(reply).slice(-2).join(' '))) return true;
	return prompt.length <= 12 && !plainOrder.test(prompt);
}

/** In characters. */
const room = {all: 700, end: 320, chosen: 240, item: 90};

/** The end of a long reply, the items that were chosen, and as much before the end as fits: for a plan or a choice, its items alone. */
function excerpt(reply: string, prompt: string): string {
	const lines = listLines(reply);
	if (lines.join(' ').length <= room.all) return lines.join(' ');
	const picked = new Map<number, string>();
	let left = room.all;
	function pick(index: number, text: string): boolean {
		if (picked.has(index) || text.length > left) return picked.has(index);
		picked.set(index, text);
		left -= text.length + 1;
		return true;
	}
	const closing = findClosingQuestion(reply)?.split('\n').length ?? 1;
	pick(lines.length - closing, clipStart(lines.at(-closing) ?? '', room.end));
	for (const mark of listChoices(prompt)) {
		const index = lines.findLastIndex(line =>
			new RegExp(String.raw`^[#|\s(-]*(?:option )?${mark}\b\W`, 'i').test(line),
		);
		if (index >= 0) pick(index, clip(lines[index] ?? '', room.chosen));
	}
	const latestFirst = [...lines.entries()].reverse();
	for (const [index, line] of latestFirst.slice(0, 3)) pick(index, clip(line, room.chosen));
	const wantsOutline = listChoices(prompt).length > 0 || /\b(?:plan|all|both)\b/i.test(prompt);
	for (const [index, line] of latestFirst) {
		if (wantsOutline && !listItem.test(line)) continue;
		if (!pick(index, clip(line, wantsOutline ? room.item : room.chosen))) break;
	}
	return [...picked]
		.sort(([one], [other]) => one - other)
		.map(([, text]) => text)
		.join(' ');
}

/** Takes a conversation's entries in order, and puts the agent's words beside each prompt that leans on them. */
export class ReplyContext {
	private reply: string | undefined;

	add<Item extends Entry>(entry: Item): Item {
		const {reply} = this;
		if (entry.takenBack) return entry;
		if (entry.role === 'assistant') this.reply = entry.text;
		if (entry.role !== 'user' || entry.form === 'command') return entry;
		// What is said with a refusal leaves the proposal standing.
		if (entry.form !== 'refusal') this.reply = undefined;
		const isLeaning = reply !== undefined && entry.form === undefined && needsReply(entry.text.trim(), reply);
		return isLeaning ? {...entry, form: 'reply', about: excerpt(reply, entry.text)} : entry;
	}
}
