// Every run that a document can stand on, and how a claim's name for one finds it.
import {nameRun} from '../parse/citations.js';
import {byTime, type Evidence, runAsEvidence, runKey} from '../write/evidence.js';
import {shortenPath} from '../write/spelling.js';
import type {TranscriptSummary} from '../write/transcript-summary.js';
import type {GreenRun, Inheritance} from './inheritance.js';
import {findSubjects} from './outcome.js';
import {spellStep} from './run.js';
import {readScript} from './shell.js';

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
	const targets = run.shape.targets.map(target => ({...target, folder: shortenPath(target.folder, top) || '.'}));
	return {...run, shape: {...run.shape, targets}};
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
