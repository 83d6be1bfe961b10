// Every run that a document can stand on, its own or inherited, and the commands and numbers by which claims name them.

import type {TakenBackTimes, TranscriptSummary} from '../conversation/transcript-summary.js';
import {shortenPath} from '../format.js';
import {nameRun} from '../parse/claims.js';
import {type Check, readSidecar, type Target} from '../sidecar.js';
import {byTime, checkAsEvidence, type Evidence, runAsEvidence, runKey} from './evidence.js';
import {findSubjects} from './outcome.js';
import {spellStep} from './run.js';
import {readScript} from './shell.js';

export type GreenRun = {at: number; order?: number; targets: Target[]; command?: string};

type Inheritance = {
	/** The runs that Verified claims stood on. */
	claimed: Evidence[];
	open: Evidence[];
	openChecksLeftOut: number;
	green: GreenRun[];
	lastRun: number;
	files: string[];
};

/** Where two lines join, each may have given a number to a run of its own. Such a number then names neither. */
function dropSharedNumbers(runs: Evidence[]): void {
	const keys = new Map<number | undefined, Set<string>>();
	for (const run of runs) keys.set(run.number, (keys.get(run.number) ?? new Set<string>()).add(runKey(run)));
	for (const run of runs) if (keys.get(run.number)?.size !== 1) run.number = undefined;
}

export function readInheritance(documents: readonly string[], takenBack?: TakenBackTimes): Inheritance {
	const all: Inheritance = {claimed: [], open: [], openChecksLeftOut: 0, green: [], lastRun: 0, files: []};
	const stands = ({at}: {at: number}) => !takenBack?.has(at);
	for (const document of documents) {
		const {sidecar} = readSidecar(document);
		if (!sidecar) continue;
		const read = (checks: Check[] = []) =>
			checks.map(check => checkAsEvidence(check, sidecar, document)).filter(stands);
		all.claimed.push(...read(sidecar.earlierChecks), ...read(sidecar.checks));
		all.open.push(...read(sidecar.openChecks));
		all.openChecksLeftOut = Math.max(all.openChecksLeftOut, sidecar.openChecksLeftOut ?? 0);
		all.green.push(...(sidecar.greenRuns ?? []).map(({at, targets}) => ({at: Date.parse(at), targets})).filter(stands));
		all.lastRun = Math.max(all.lastRun, sidecar.lastRun ?? 0);
		all.files = all.files.concat(sidecar.files ?? sidecar.repository?.dirty.map(({path}) => path) ?? []);
	}
	dropSharedNumbers([...all.claimed, ...all.open]);
	return all;
}

export type KnownRuns = {
	/** Oldest first. Their folders are from the top of the worktree, so that they compare across worktrees. */
	all: Evidence[];
	/** Those that the Verified claims of earlier documents stood on. */
	claimedEarlier: Evidence[];
	greenEarlier: GreenRun[];
	/** The run that a citation names, or the last run of a command. */
	find: (name: string) => Evidence | undefined;
};

type Origins = {
	conversation: TranscriptSummary;
	inheritance: Inheritance;
	given?: readonly Evidence[];
	numbered?: readonly Evidence[];
	top: string;
};

function withFoldersFrom(top: string, run: Evidence): Evidence {
	const move = (targets: Target[]) =>
		targets.map(target => ({...target, folder: shortenPath(target.folder, top) || '.'}));
	return {...run, shape: {...run.shape, targets: move(run.shape.targets)}, passed: run.passed && move(run.passed)};
}

function indexRuns(runs: Evidence[]): Map<string, Evidence[]> {
	const index = new Map<string, Evidence[]>();
	for (const run of runs) {
		const names = [run.command, ...run.shape.programs, ...(run.number ? [nameRun(run.number)] : [])];
		for (const name of new Set(names)) {
			if (!index.has(name)) index.set(name, []);
			index.get(name)?.push(run);
		}
	}
	return index;
}

/** The runs of the same programs, whatever `cd`, settings, wrappers and pipes stood around them. */
function listRunsLike(command: string, index: Map<string, Evidence[]>, top: string): Evidence[] {
	const script = readScript(command);
	const steps = script ? findSubjects(script) : [];
	const programs = steps.map(spellStep);
	const folder = shortenPath(steps[0]?.folder ?? '', top).replace(/\/$/, '');
	const isInFolder = ({shape}: Evidence) => shape.targets.some(target => `/${target.folder}`.endsWith(`/${folder}`));
	// A filter changes what a reading command says, so `git log | wc -l` is not `git log`.
	if (!programs[0] || steps.some(step => step.purpose === 'read' && step.filters.length > 0)) return [];
	const runs = (index.get(programs[0]) ?? []).filter(run => programs.every(each => run.shape.programs.includes(each)));
	return folder === '' ? runs : runs.filter(isInFolder);
}

export function gatherRuns({conversation, inheritance, given = [], numbered = [], top}: Origins): KnownRuns {
	const {commands, checks} = conversation;
	const own = [...new Set([...commands.values(), ...checks.failed.values(), ...checks.passed.values()])];
	// A run may be known in several ways. The last of them counts, and it keeps the number that any gave it.
	const byKey = new Map<string, Evidence[]>();
	for (const each of [...inheritance.open, ...inheritance.claimed, ...given, ...numbered, ...own.map(runAsEvidence)]) {
		const key = runKey(each);
		const alike = byKey.get(key) ?? [];
		const isSame = (other: Evidence) => other.command === each.command || other.command.includes('[redacted ');
		const same = alike.find(isSame);
		const run = withFoldersFrom(top, same ? {...each, number: each.number ?? same.number} : each);
		byKey.set(key, [...alike.filter(other => other !== same), run]);
	}
	const all = [...byKey.values()].flat().sort(byTime);
	const claimedKeys = new Set(inheritance.claimed.map(runKey));
	const claimedEarlier = claimedKeys.size > 0 ? all.filter(run => claimedKeys.has(runKey(run))) : [];
	const index = indexRuns(all);
	const found = new Map<string, Evidence | undefined>();

	function find(name: string): Evidence | undefined {
		if (found.has(name)) return found.get(name);
		const candidates = [...(index.get(name) ?? []), ...listRunsLike(name, index, top)];
		found.set(name, candidates.sort(byTime).at(-1));
		return found.get(name);
	}
	return {all, claimedEarlier, greenEarlier: inheritance.green, find};
}

export type NumberedRun = Evidence & {number: number};

/** How many runs of each kind are listed, from the latest back. */
const most = {check: 40, work: 15, inherited: 30};

/**
 * The line's inherited checks, then this conversation's latest runs, in order of time. Numbers go on from the line's last,
 * and an inherited check keeps its own, so a citation that is copied from an earlier document means what it meant there.
 */
export function numberRuns({
	conversation,
	earlierDocuments,
}: {
	conversation: TranscriptSummary;
	earlierDocuments: string[];
}): NumberedRun[] {
	const {claimed, open, lastRun} = readInheritance(earlierDocuments, conversation.takenBack);
	const inherited = [...new Map([...open, ...claimed].map(run => [runKey(run), run])).values()].sort(byTime);
	const known = new Set(inherited.map(runKey));
	const own = [...conversation.commands.values()].map(runAsEvidence).sort(byTime);
	const fresh = own.filter(run => run.outcome !== 'unfinished' && !known.has(runKey(run)));
	const latest = (['check', 'work'] as const).flatMap(kind =>
		fresh.filter(({shape}) => shape.kind === kind).slice(-most[kind]),
	);
	let last = lastRun;
	return [...inherited.slice(-most.inherited), ...latest.sort(byTime)].map(run => ({
		...run,
		number: run.number ?? ++last,
	}));
}
