// Finds the passages that hold some words: in each file through its index, or else by reading it.

import {closeSync} from 'node:fs';
import {dirname} from 'node:path';
import * as z from 'zod/mini';
import {isRestored} from '../../documents/conversation/entries.js';
import {explain, usageError} from '../../errors.js';
import {readJournal} from '../../model/journal.js';
import {listLineStops} from '../../model/line-of-work.js';
import {field, type Origin, operation, option, positive, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {allProjects} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, makeFolder, remove} from '../../system/files.js';
import {splitWords} from '../../text/case-fold.js';
import {joinLines} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {listUnknownProjects} from '../sessions/import-past.js';
import {lookUpSession} from '../sessions/look-up.js';
import {type Index, indexFolder, isUnchanged, openIndex, readPart, readPassages, readTable} from './index-file.js';
import {findMatchingTexts, foldTogether, listGrams, mayHold} from './matching.js';
import {Pace} from './pace.js';
import {type Match, Ranking} from './ranking.js';
import {readBlocks} from './read-source.js';
import {type Passage, saidFields, searchableText} from './source.js';
import {listTargets, type Scope, type Target, type Targets} from './targets.js';
import {caution, matchLines} from './text.js';
import {writeIndex} from './write-index.js';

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
		return await writeIndex(source, {stat, earlier, onProgress, pace});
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
	let number = 0;
	for await (const {passages, progress} of readBlocks(source, {pace, accepts: passage => !isRestored(passage)})) {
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

const defaultLimit = 20;

async function chooseScopes({project, caller}: Origin, line: string | undefined, inAll: boolean): Promise<Scope[]> {
	if (line !== undefined) {
		const session = await lookUpSession(project, line);
		return [{project, line: listLineStops(readJournal(project), session)}];
	}
	// Another machine knows this one as a part of one project.
	const known = inAll && !caller.peer ? [...allProjects(), ...(await listUnknownProjects())] : [];
	// This project may have past conversations and no store yet.
	return [project, ...known.filter(({root}) => root !== project.root)].map(each => ({project: each}));
}

/** `read` is in bytes, and comes while a file that has no index is being read. */
type Found = {matches: Match[]} | {read: {done: number; total: number}};

function matchesSchema(): z.ZodMiniType<Match[]> {
	const names = {session: safe.orNull(safe.line), sessionName: safe.orNull(safe.line), handoff: safe.orNull(safe.id)};
	return safe.list(z.object({...saidFields(), ...names, project: safe.line, machine: safe.machine}));
}

/** In milliseconds. A terminal has one line that is rewritten; anything else gets whole lines, seldom. */
const progressPace = {first: 300, next: 100, withoutTerminal: 2000};

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

export const searchCommand = operation({
	name: 'search',
	summary: 'find words in conversations and handoffs, newest first',
	input: z.object({
		words: field(z.array(z.string()), {syntax: '<words...>'}),
		line: option('--line <session>', "only on this session's line of work", {
			names: 'session',
			conflicts: 'allProjects',
		}),
		allProjects: toggle('--all-projects', 'in every project on this machine'),
		limit: positive('--limit', `at most this many matches (default: ${defaultLimit})`),
	}),
	piece: (): z.ZodMiniType<Found> =>
		z.union([
			z.object({matches: matchesSchema()}),
			z.object({read: z.object({done: safe.amount, total: safe.amount})}),
		]),
	output: () => z.object({matches: matchesSchema(), more: safe.flag, warnings: safe.list(safe.line)}),
	effect: 'reads',
	offeredTo: ['shell', 'screen', 'remote'],
	async run(context, {words, line, allProjects = false, limit = defaultLimit}) {
		const {caller, signal, emit} = context;
		let due = Date.now() + progressPace.first;
		return search({
			query: words.join(' '),
			scopes: await chooseScopes(context, line, allProjects),
			limit,
			// The screen and a link have other things to do meanwhile.
			pace: caller.via === 'screen' || caller.peer ? new Pace(signal) : undefined,
			onMatches: matches => emit({matches}),
			onProgress(done, total) {
				if (Date.now() < due) return;
				due = Date.now() + progressPace.next;
				emit({read: {done, total}}).catch(() => undefined);
			},
		});
	},
	async shell({context, run, input, write, show, wantsJson, address}) {
		const {progress, remark} = context;
		let heading = [caution];
		let lineDue = 0;
		async function onPiece(found: Found): Promise<void> {
			if ('read' in found) {
				const text = `Searched ${megabytes(found.read.done)} of ${megabytes(found.read.total)} MB…`;
				if (process.stderr.isTTY) progress(text);
				else if (Date.now() >= lineDue) {
					remark(text);
					lineDue = Date.now() + progressPace.withoutTerminal;
				}
			} else if (!wantsJson) {
				progress('');
				const named = found.matches.map(each => ({
					...each,
					sessionName: each.sessionName && address(each.sessionName),
				}));
				await write(
					joinLines([
						...heading,
						...named.flatMap(each => matchLines(each, input.allProjects ? each.project : undefined)),
					]),
				);
				heading = [];
			}
		}
		const output = await run(input, {onPiece});
		await show(output);
		if (!wantsJson) for (const warning of output.warnings) remark(`warning: ${warning}`);
	},
	/** The matches themselves have been written as they came. */
	text({matches, more, warnings}, {input: {limit = defaultLimit}}) {
		if (more) return ['', `There are older matches. Add words, or raise \`--limit\` above ${limit}.`];
		const where = warnings.length > 0 ? ', in what could be searched' : '';
		return matches.length > 0 ? [] : `Nothing was found that holds all of those words${where}.`;
	},
});
