// Chooses which of the user's words stand in a document. It holds little more than that, however many it is given.
import type {SessionEntry} from './entries.js';
import {quoteEntry, shorten, type TurnRange} from './quote-words.js';

/** The most bytes of the user's words in a document. */
export const wordLimit = 24_000;

/** Labels are not the user's words, but thousands of one-word replies must not make a document endless. */
const limitWithLabels = 40_000;

/** How far a text may be shortened, in bytes. A plan gives way only after every paste has. */
const shortest = {paste: 1500, plan: 8000};

type Limits = typeof shortest;

const limitFor = ({form}: SessionEntry, limits: Limits) => (form === 'plan' ? limits.plan : limits.paste);

type Held = {entry: SessionEntry; bytes: number; labelBytes: number};

function measure(held: readonly Held[], limits: Limits) {
	const total = {words: 0, withLabels: 0};
	for (const {entry, bytes, labelBytes} of held) {
		const kept = Math.min(bytes, limitFor(entry, limits));
		total.words += kept;
		total.withLabels += kept + labelBytes;
	}
	return total;
}

const isWithinLimits = ({words, withLabels}: ReturnType<typeof measure>) =>
	words <= wordLimit && withLabels <= limitWithLabels;

/** The largest value from `least` up for which `fits` holds, in steps of a twentieth. */
function findLargest(least: number, fits: (value: number) => boolean): number {
	for (let value = wordLimit; value > least; value = Math.floor(value * 0.95)) if (fits(value)) return value;
	return least;
}

export type ChosenWords = {
	quoted: {entry: SessionEntry; text: string}[];
	shortened: TurnRange[];
	moved: TurnRange[];
	movedCount: number;
};

export class WordBudget {
	private readonly held: Held[] = [];
	private readonly moved: TurnRange[] = [];
	private movedCount = 0;

	/** Entries come oldest first. The oldest give way once the rest would not fit even at their shortest. */
	add(entry: SessionEntry): void {
		this.held.push({entry, bytes: Buffer.byteLength(entry.text), labelBytes: quoteEntry(entry, '').length});
		while (!isWithinLimits(measure(this.held, shortest))) this.moveOldest();
	}

	private moveOldest(): void {
		// What a command printed must not crowd out what the user said.
		const firstCommand = this.held.findIndex(({entry}) => entry.form === 'shell');
		const [oldest] = this.held.splice(Math.max(0, firstCommand), 1);
		if (!oldest) return;
		const {session, turn} = oldest.entry;
		const range = this.moved.findLast(each => each.session.id === session.id && each.last > 0 === turn > 0);
		if (range) Object.assign(range, {first: Math.min(range.first, turn), last: Math.max(range.last, turn)});
		else this.moved.push({session, first: turn, last: turn});
		this.movedCount++;
	}

	/** Shortens no more than it must. */
	choose(): ChosenWords {
		const fits = (limits: Limits) => isWithinLimits(measure(this.held, limits));
		const plan = findLargest(shortest.plan, bytes => fits({paste: shortest.paste, plan: bytes}));
		const paste = findLargest(shortest.paste, bytes => fits({paste: bytes, plan}));
		const quoted = this.held.map(({entry}) => ({entry, text: shorten(entry.text, limitFor(entry, {paste, plan}))}));
		const shortened = quoted
			.filter(({entry, text}) => text !== entry.text)
			.map(({entry: {session, turn}}) => ({session, first: turn, last: turn}));
		return {quoted, shortened, moved: this.moved, movedCount: this.movedCount};
	}
}
