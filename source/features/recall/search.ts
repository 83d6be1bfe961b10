import {explain, usageError} from '../../errors.js';
import {readSettings} from '../../store/settings.js';
import {splitWords} from '../../text/fold.js';
import {count} from '../../text/template.js';
import {listGrams} from './index/filter.js';
import type {Pace} from './pace.js';
import {type Match, Ranking} from './ranking.js';
import {type Scan, scanByIndex, scanSource} from './scan.js';
import type {Passage} from './source.js';
import {listTargets, type Scope, type Target, type Targets} from './targets.js';

export type SearchRequest = {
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

export type SearchResult = {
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
