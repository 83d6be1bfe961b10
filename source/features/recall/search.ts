// Finds the passages that hold some words: in each file through its index, or else by reading it.
import {closeSync} from 'node:fs';
import {dirname} from 'node:path';
import {explain, usageError} from '../../errors.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, makeFolder, remove} from '../../system/files.js';
import {pause} from '../../system/wait.js';
import {splitWords} from '../../text/case-fold.js';
import {count} from '../../text/template.js';
import {type Index, indexFolder, isUnchanged, openIndex, readPart, readPassages, readTable} from './index-file.js';
import {findMatchingTexts, foldTogether, listGrams, mayHold} from './matching.js';
import type {Pace} from './pace.js';
import {type Match, Ranking} from './ranking.js';
import {type Passage, searchableText} from './source.js';
import {listTargets, type Scope, type Target, type Targets} from './targets.js';

type Scan = {
	words: readonly Buffer[];
	grams: readonly number[];
	/** Passages older than this are of no more use. */
	oldestWanted: () => number;
	/** Takes a block's passages that hold the words, in order. A scan that fails and starts again repeats blocks. */
	take: (passages: Passage[], block: number) => void;
	onProgress: (bytes: number) => void;
	pace?: Pace;
};

/** The numbers of the blocks that may hold the words. */
function listCandidates({file, filters, filterEnds}: Index, grams: readonly number[]): number[] {
	const bytes = readPart(file, filters);
	const candidates: number[] = [];
	for (let number = 0; number < filterEnds.length; number++) {
		const start = filterEnds[number - 1] ?? 0;
		if (mayHold(bytes, start, (filterEnds[number] ?? 0) - start, grams)) candidates.push(number);
	}
	return candidates;
}

async function scanIndex(index: Index, scan: Scan): Promise<void> {
	const {file} = index;
	const {words, oldestWanted, take, pace} = scan;
	const candidates = listCandidates(index, scan.grams);
	const blocks = candidates.length > 0 ? readTable(index) : [];
	for (const number of candidates.reverse()) {
		if (pace?.isDue) await pace.rest();
		const block = blocks[number];
		if (!block || block.newest < oldestWanted()) continue;
		const places = findMatchingTexts(readPart(file, block.folded), words);
		if (places.length === 0) continue;
		const passages = readPassages(file, block);
		take(
			places.flatMap(place => passages[place] ?? []),
			number,
		);
	}
}

async function openFreshIndex({project, source, stat}: Target, {onProgress, pace}: Scan): Promise<Index> {
	const earlier = openIndex(source.indexPath);
	if (earlier && isUnchanged(earlier.source, source.path, stat)) return earlier;
	try {
		if (dirname(source.indexPath) === indexFolder(project)) makeFolder(indexFolder(project));
		return await (await import('./write-index.js')).writeIndex(source, {stat, earlier, onProgress, pace});
	} finally {
		if (earlier) closeSync(earlier.file);
	}
}

async function scanFreshIndex(target: Target, scan: Scan): Promise<void> {
	const index = await openFreshIndex(target, scan);
	try {
		await scanIndex(index, scan);
	} finally {
		closeSync(index.file);
	}
}

/** Updates the index first. One that is damaged or cannot be continued is built anew. It throws if that fails too. */
async function scanByIndex(target: Target, scan: Scan): Promise<void> {
	try {
		await scanFreshIndex(target, scan);
	} catch {
		scan.pace?.throwIfCancelled();
		attempt(() => remove(target.source.indexPath));
		await scanFreshIndex(target, scan);
	}
}

async function scanSource({source}: Target, {words, take, onProgress, pace}: Scan): Promise<void> {
	const {readBlocks} = await import('./read-source.js');
	let number = 0;
	for await (const {passages, progress} of readBlocks(source, {pace})) {
		const places = findMatchingTexts(foldTogether(passages.map(searchableText)), words);
		take(
			places.flatMap(place => passages[place] ?? []),
			number++,
		);
		onProgress(progress);
	}
}

type SearchRequest = {
	query: string;
	scopes: readonly Scope[];
	limit: number;
	accepts?: (passage: Passage) => boolean;
	/** Takes the matches in their final order, as soon as each is known. */
	onMatches?: (matches: Match[]) => void | Promise<void>;
	/** Called only while a file itself is read. Both are in bytes. */
	onProgress?: (done: number, total: number) => void;
	pace?: Pace;
};

type SearchResult = {
	matches: Match[];
	/** There are older matches than the limit allowed. */
	more: boolean;
	/** What could not be searched, and why there is no index if there is none. */
	warnings: string[];
};

function belongsTo({session, until}: Target, passage: Passage): boolean {
	const isOwn = passage.session === undefined || passage.session === session?.id;
	return isOwn && passage.at <= (until ?? passage.at);
}

/** Scans each file by its index, and reads the file itself where no index can or may be written. */
class Scanner {
	readonly warnings: string[] = [];
	private readonly usesIndex = readSettings().keepConversation;
	private hasWarnedOfIndex = false;

	async scan(target: Target, scan: Scan): Promise<void> {
		let indexFault: unknown;
		try {
			if (this.usesIndex) return await scanByIndex(target, scan);
		} catch (error) {
			scan.pace?.throwIfCancelled();
			indexFault = error;
		}
		try {
			await scanSource(target, scan);
			if (indexFault) this.warnOfIndex(indexFault);
		} catch (error) {
			scan.pace?.throwIfCancelled();
			this.warnings.push(`${target.source.path} was not searched: ${explain(error).message}`);
		}
	}

	private warnOfIndex(fault: unknown): void {
		if (this.hasWarnedOfIndex) return;
		this.hasWarnedOfIndex = true;
		this.warnings.push(`the index could not be saved, so the next search will be as slow: ${explain(fault).message}`);
	}
}

function describeGone(gone: Targets['gone']): string[] {
	if (gone.length === 0) return [];
	const inPart = gone.filter(each => each.inPart).length;
	const missed = gone.length - inPart;
	const parts = [
		...(missed > 0 ? [`${count(missed, 'conversation')} could not be searched`] : []),
		...(inPart > 0 ? [`${count(inPart, 'conversation')} could be searched only in what handoffs have kept`] : []),
	];
	return [`${parts.join(', and ')}: the transcripts are gone, or Forkline cannot read them`];
}

/** Finds the passages that hold all the words of a query, newest first. Files are read only until there are enough. */
export async function search(request: SearchRequest): Promise<SearchResult> {
	const {limit, accepts = () => true, onMatches, onProgress, pace} = request;
	const folded = splitWords(request.query);
	if (!folded[0]) throw usageError('there are no words to search for', 'give at least one word');
	const words = folded.map(word => Buffer.from(word));
	const grams = words.flatMap(listGrams);

	const listed: Targets[] = [];
	for (const scope of request.scopes) listed.push(await listTargets(scope, pace));
	const targets = listed.flatMap(each => each.targets);
	targets.sort((one, other) => other.newest - one.newest);
	const total = targets.reduce((sum, {stat}) => sum + stat.size, 0);

	const ranking = new Ranking(limit, folded[0]);
	const scanner = new Scanner();
	const matches: Match[] = [];
	let done = 0;
	for (const [index, target] of targets.entries()) {
		const isWanted = (passage: Passage) => belongsTo(target, passage) && accepts(passage);
		await pace?.rest();
		await scanner.scan(target, {
			pace,
			words,
			grams,
			oldestWanted: () => ranking.oldestWanted,
			take: (passages, block) => ranking.add(target, block, passages.filter(isWanted)),
			onProgress: bytes => onProgress?.(done + bytes, total),
		});
		done += target.stat.size;
		const released = ranking.release(targets[index + 1]?.newest);
		for (const match of released) matches.push(match);
		if (released.length > 0) await onMatches?.(released);
		if (ranking.isComplete) break;
	}
	const warnings = [...describeGone(listed.flatMap(({gone}) => gone)), ...scanner.warnings];
	return {matches, more: ranking.isComplete, warnings};
}

/** `store` tells the match's project from every other. */
export type ProjectMatch = Match & {store: string};

/** `read` is in bytes, and is there once a file that has no index is being read. */
export type SearchReport = Omit<SearchResult, 'matches'> & {
	matches: ProjectMatch[];
	read: {done: number; total: number} | null;
	isDone: boolean;
};

const reportInterval = 150;

/** Runs a search, and tells how it stands every moment until it is done. */
export async function* streamSearch(
	projects: readonly Project[],
	{query, limit}: {query: string; limit: number},
	pace: Pace,
): AsyncGenerator<SearchReport> {
	const stores = new Map(projects.map(({root, store}) => [root, store]));
	const place = (match: Match) => ({...match, store: stores.get(match.project) ?? match.project});
	const matches: ProjectMatch[] = [];
	let read: SearchReport['read'] = null;
	const searching = search({
		query,
		limit,
		pace,
		scopes: projects.map(project => ({project})),
		onMatches: found => void matches.push(...found.map(place)),
		onProgress(done, total) {
			read = {done, total};
		},
	});
	for (;;) {
		const result = await Promise.race([searching, pause(reportInterval)]);
		const {more = false, warnings = []} = result ?? {};
		yield {matches: [...matches], read, more, warnings, isDone: result !== undefined};
		if (result) return;
	}
}
