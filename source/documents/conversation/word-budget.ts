// Fits the user's words into a room. Long texts are shortened first, and a one-line rule is the last thing to go.

import {wordsFileName} from '../../model/handoffs/folder.js';
import {count} from '../../text/template.js';
import {besideDocument} from '../beside.js';
import {clipStart, shorten} from '../format.js';
import type {SessionEntry} from './entries.js';
import {describeSession, introduceTeammate, quoteEntry, userIntroduction} from './user-words.js';

/** The most bytes that the user's words take in a document, with their labels. */
export const wordLimit = 26_000;

/** In bytes. No text is shortened to less. */
const shortest = 400;

/** `length` is that of the whole text. `rest` are the bytes of its label and marks. */
type Held = {entry: SessionEntry; length: number; bytes: number; aboutBytes: number; rest: number; worth: number};

const ruleWords =
	/\b(never|always|must|do ?n[o'’]t|no longer|keep|only|avoid|without|instead|prefer|make sure|remember|no new|stop)\b/i;

function findWorth({form, text}: SessionEntry, bytes: number): number {
	if (form === 'shell') return 0;
	const isRule = ruleWords.test(text);
	if (bytes > shortest) return isRule || form === 'plan' ? 3 : 2;
	if (isRule) return 5;
	return bytes < 16 ? 1 : 4;
}

/** A teammate's words give way to the user's of the same kind. */
function hold(entry: SessionEntry, length: number, worth?: number): Held {
	const bytes = Buffer.byteLength(entry.text);
	const aboutBytes = entry.form === 'reply' ? Buffer.byteLength(entry.about ?? '') : 0;
	const rest = Buffer.byteLength(quoteEntry(entry)) - bytes - aboutBytes + 2;
	return {entry, length, bytes, aboutBytes, rest, worth: worth ?? findWorth(entry, bytes) - (entry.by ? 0.5 : 0)};
}

/** What a text may take when an ordinary one may take `cap`. A plan gets more, and a command's output less. */
const capFor = ({form}: SessionEntry, cap: number) =>
	Math.max(shortest, form === 'plan' ? 4 * cap : form === 'shell' ? cap / 4 : cap);

/** What marks a gap, and the fence that the text then needs. */
const gapBytes = 70;

function measure({entry, bytes, aboutBytes, rest}: Held, cap: number): number {
	return rest + Math.min(bytes, capFor(entry, cap) + gapBytes) + Math.min(aboutBytes, cap / 2);
}

const measureAll = (held: readonly Held[], cap: number) => held.reduce((sum, each) => sum + measure(each, cap), 0);

/** Of texts that are worth the same, the first and the latest stay longest. The very last always does. */
function chooseToLeave(held: readonly Held[], room: number): Set<Held> {
	const depth = (index: number) => Math.min(index, held.length - 1 - index);
	const order = held
		.slice(0, -1)
		.map((each, index) => ({each, depth: depth(index)}))
		.sort((one, other) => one.each.worth - other.each.worth || other.depth - one.depth);
	const leaving = new Set<Held>();
	let size = measureAll(held, shortest);
	for (const {each} of order) {
		if (size <= room) break;
		leaving.add(each);
		size -= measure(each, shortest);
	}
	return leaving;
}

function cut(held: Held, cap: number): Held {
	const {entry, length, bytes, aboutBytes, worth} = held;
	const text = bytes > capFor(entry, cap) + gapBytes ? shorten(entry.text, capFor(entry, cap), length) : entry.text;
	const characters = Math.floor(((cap / 2) * (entry.about?.length ?? 0)) / aboutBytes) - 4;
	const about = aboutBytes > cap / 2 ? clipStart(entry.about ?? '', characters) : entry.about;
	return text === entry.text && about === entry.about ? held : hold({...entry, text, about}, length, worth);
}

function fit(all: readonly Held[], room: number, longest: number): {held: Held[]; left: SessionEntry[]} {
	const leaving = chooseToLeave(all, room);
	const staying = all.filter(each => !leaving.has(each));
	let cap = longest;
	while (cap > shortest && measureAll(staying, cap) > room) cap = Math.max(shortest, Math.floor(cap * 0.95));
	const within = (each: Held) => Math.min(cap, each.entry.form === 'plan' ? longest / 4 : longest);
	return {held: staying.map(each => cut(each, within(each))), left: [...leaving].map(({entry}) => entry)};
}

/** How many messages of each session are left out. */
type LeftOut = Map<string, {session: SessionEntry['session']; amount: number}>;

function addLeftOut(leftOut: LeftOut, entries: readonly SessionEntry[]): LeftOut {
	for (const {session} of entries)
		leftOut.set(session.id, {session, amount: (leftOut.get(session.id)?.amount ?? 0) + 1});
	return leftOut;
}

export type ChosenWords = {quoted: SessionEntry[]; shortened: number; leftOut: LeftOut};

/** It holds a few times the limit, however many words it is given. */
export class WordBudget {
	private held: Held[] = [];
	private size = 0;
	private readonly leftOut: LeftOut = new Map();

	/** Entries come oldest first. */
	add(entry: SessionEntry): void {
		const held = cut(hold(entry, entry.text.length), 4 * wordLimit);
		this.held.push(held);
		this.size += measure(held, 4 * wordLimit);
		if (this.size < 16 * wordLimit) return;
		const fitted = fit(this.held, 8 * wordLimit, 4 * wordLimit);
		addLeftOut(this.leftOut, fitted.left);
		this.held = fitted.held;
		this.size = 8 * wordLimit;
	}

	/** It shortens no more than it must. No one text takes more than `longest` bytes. */
	choose(room = wordLimit, longest = 4 * room): ChosenWords {
		const {held, left} = fit(this.held, room, longest);
		return {
			quoted: held.map(({entry}) => entry),
			shortened: held.filter(({entry, length}) => entry.text.length !== length).length,
			leftOut: addLeftOut(new Map(this.leftOut), left),
		};
	}
}

/** Where the whole words can be had. */
const wholeWords = {
	stored: besideDocument.words,
	printed: `\`forkline read\` prints them whole, and a stored handoff keeps them in \`${wordsFileName}\`.`,
	restored: 'They can be recalled whole.',
};

export type Medium = keyof typeof wholeWords;

function describeOmissions({shortened, leftOut}: ChosenWords, medium: Medium): string[] {
	const amounts = [...leftOut.values()].map(({session, amount}) =>
		session.id === '-' ? count(amount, 'message') : `${count(amount, 'message')} of ${describeSession(session)}`,
	);
	const sentences = [
		...(amounts.length > 0 ? [`For room, these are not here: ${amounts.join('; ')}.`] : []),
		...(shortened > 0 ? [`${count(shortened, 'long text is', 'long texts are')} shortened.`] : []),
	];
	return sentences.length > 0 ? [`${sentences.join(' ')} ${wholeWords[medium]}`] : [];
}

function quoteBySession(quoted: SessionEntry[]): string[] {
	let session: string | undefined;
	return quoted.map(entry => {
		const isNewSession = entry.turn > 0 && entry.session.id !== '-' && entry.session.id !== session;
		if (!isNewSession) return quoteEntry(entry);
		session = entry.session.id;
		return `In the session ${describeSession(entry.session)}:\n\n${quoteEntry(entry)}`;
	});
}

/** The paragraphs that hold the user's words. `gaps` say why some could not be had; with neither, there are none. */
export function listWordParagraphs(words: ChosenWords, gaps: readonly string[], medium: Medium): string[] {
	if (words.quoted.length === 0 && gaps.length === 0) return [];
	const saidBy = (name?: string) => quoteBySession(words.quoted.filter(({by}) => by === name));
	const teammates = [...new Set(words.quoted.flatMap(({by}) => by ?? []))];
	const own = [...gaps, ...describeOmissions(words, medium), ...saidBy()];
	return [
		...(own.length > 0 ? [userIntroduction, ...own] : []),
		...teammates.flatMap(name => [introduceTeammate(name), ...saidBy(name)]),
	];
}
