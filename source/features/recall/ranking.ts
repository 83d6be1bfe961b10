import {foldText} from '../../text/case-fold.js';
import {type Passage, searchableText} from './source.js';
import type {Target} from './targets.js';

const shown = {before: 80, after: 160};

/** Folding changes lengths, so the place of a word in the text itself is found by halving. */
function locate(text: string, word: string): number {
	const foldedPlace = foldText(text).indexOf(word);
	let low = 0;
	let high = text.length;
	while (low < high) {
		const middle = (low + high) >> 1;
		if (foldText(text.slice(0, middle)).length < foldedPlace) low = middle + 1;
		else high = middle;
	}
	return low;
}

/** One line of a text, around the first place where it holds a folded word. */
export function makeSnippet(text: string, word: string): string {
	const isShort = text.length <= shown.before + shown.after;
	const place = isShort ? 0 : locate(text, word);
	const start = Math.max(0, place - shown.before);
	const end = isShort ? text.length : place + word.length + shown.after;
	const wholeCharacters = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
	// A slice would keep the whole text in memory, and a copy does not.
	const line = Buffer.from(wholeCharacters.replace(/\s+/g, ' ').trim()).toString();
	return `${start > 0 ? '… ' : ''}${line}${end < text.length ? ' …' : ''}`;
}

/** `text` is one line around the match. A document belongs to no turn, and has 0. */
export type Match = Pick<Passage, 'turn' | 'role' | 'at' | 'text' | 'takenBack' | 'by'> & {
	session: string | null;
	sessionName: string | null;
	handoff: string | null;
	project: string;
};

type Ranked = {passage: Passage; target: Target; block: number; place: number};

/** Of two with the same time in one file, the later comes first. */
function newestFirst(one: Ranked, other: Ranked): number {
	const byTime = other.passage.at - one.passage.at;
	if (byTime !== 0) return byTime;
	if (one.target !== other.target) return one.target.source.path < other.target.source.path ? -1 : 1;
	return other.block - one.block || other.place - one.place;
}

/** Whether two are one passage: found again after a fault, or in a branch's copy of its source's conversation. */
function isRepeat(one: Ranked, other: Ranked): boolean {
	if (one.target === other.target) return one.block === other.block && one.place === other.place;
	const shareTrunk = one.target.trunk !== undefined && one.target.trunk === other.target.trunk;
	return shareTrunk && one.passage.at === other.passage.at && one.passage.text === other.passage.text;
}

/** A copy is younger than its source, whichever Forkline met first. */
const startOf = ({session, trunk}: Target) => (session?.id === trunk ? 0 : (session?.createdAt ?? 0));

function toMatch({passage: {turn, role, by, at, text, takenBack}, target: {session, handoff, project}}: Ranked): Match {
	const names = {sessionName: session?.name ?? null, handoff: handoff?.id ?? null, project: project.root};
	return {session: session?.id ?? null, turn, role, by, at, text, takenBack, ...names};
}

/** Holds the newest matches that are not given out yet: no more than are wanted, and one to show that there are more. */
export class Ranking {
	private held: Ranked[] = [];

	constructor(
		private room: number,
		private readonly word: string,
	) {}

	get isComplete(): boolean {
		return this.room === 0 && this.held.length > 0;
	}

	get oldestWanted(): number {
		return this.held[this.room]?.passage.at ?? 0;
	}

	add(target: Target, block: number, passages: readonly Passage[]): void {
		const {oldestWanted} = this;
		const found = passages.map((passage, place) => ({passage, target, block, place}));
		const recent = found.filter(({passage}) => passage.at >= oldestWanted).sort(newestFirst);
		const fresh = recent.slice(0, this.room + 1).map(each => {
			const text = makeSnippet(searchableText(each.passage), this.word);
			return {...each, passage: {...each.passage, text}};
		});
		const oldest = fresh.at(-1)?.passage.at;
		const newest = fresh[0]?.passage.at;
		if (oldest === undefined || newest === undefined) return;
		const rivals = this.held.filter(({passage: {at}}) => at >= oldest && at <= newest);
		// Of a passage and its copy, the one in the older session is shown.
		const outdone = rivals.filter(
			rival => startOf(target) < startOf(rival.target) && fresh.some(each => isRepeat(rival, each)),
		);
		const added = fresh.filter(each => !rivals.some(rival => !outdone.includes(rival) && isRepeat(rival, each)));
		this.held = [...this.held.filter(each => !outdone.includes(each)), ...added]
			.sort(newestFirst)
			.slice(0, this.room + 1);
	}

	/** Gives out those that are newer than all that is still to be searched. */
	release(unsearched = Number.NEGATIVE_INFINITY): Match[] {
		const sure = this.held.slice(0, this.room).filter(({passage}) => passage.at > unsearched);
		this.held = this.held.slice(sure.length);
		this.room -= sure.length;
		return sure.map(toMatch);
	}
}
