// The one place that says how a check stands: its outcome, the edits since, and whether a later run makes up for it.
import {join} from 'node:path';
import {readChangeTime} from '../../git/file-state.js';
import type {Snapshot} from '../../git/snapshot.js';
import type {TranscriptSummary} from '../conversation/transcript-summary.js';
import {outcomeWords, shortenPath} from '../format.js';
import type {Target} from '../sidecar.js';
import {code, codeCommand} from '../write/markup.js';
import {byTime, type Evidence} from './evidence.js';
import type {GreenRun, KnownRuns} from './known-runs.js';
import {checksOutcome, covers, listPassed} from './run.js';

/** Of runs that check the same, the last. They must come oldest first. */
function keepLastOfEach<Item>(runs: Item[], key: (run: Item) => unknown): Item[] {
	const last = new Map(runs.map(run => [JSON.stringify(key(run)), run]));
	const kept = new Set(last.values());
	return runs.filter(run => kept.has(run));
}

export function listGreenRuns({all, greenEarlier}: KnownRuns, isWanted: (run: Evidence) => boolean): GreenRun[] {
	const own = all
		.filter(isWanted)
		.map(run => ({at: run.at, order: run.order, command: run.command, targets: listPassed(run)}));
	const runs = [...greenEarlier, ...own.filter(({targets}) => targets.length > 0)];
	return keepLastOfEach(runs.sort(byTime), ({targets}) => targets);
}

type Work = {conversation: TranscriptSummary; snapshot?: Snapshot};

/** When each file of the project last changed, the latest first. `committed` are those that git's status no longer shows. */
export function listEdits({conversation: {files, folder}, snapshot}: Work, committed: readonly string[]) {
	const times = new Map<string, number>();
	for (const [path, at] of files) {
		const within = [snapshot?.worktree, folder].map(top => (top ? shortenPath(path, top) : path));
		const shortened = within.find(each => each !== path);
		if (shortened) times.set(shortened, at);
	}
	// Times catch what the transcript does not show: an editor, a formatter, a `sed`.
	for (const path of snapshot ? [...snapshot.dirty.map(file => file.path), ...committed] : []) {
		const at = readChangeTime(join(snapshot?.worktree ?? '', path)) - 1;
		if (at > (times.get(path) ?? 0)) times.set(path, at);
	}
	return [...times].map(([path, at]) => ({path, at})).sort((one, other) => other.at - one.at);
}

type Edit = {path: string; at: number};

export const listEditedAfter = (edits: readonly Edit[], time: number) =>
	edits.filter(({at}) => at > time).map(({path}) => path);

function nameSome(paths: readonly string[]): string {
	const more = paths.length > 2 ? ` and ${paths.length - 2} more` : '';
	return paths.slice(0, 2).map(code).join(', ') + more;
}

const spellGreen = ({command, targets}: GreenRun) =>
	codeCommand(command ?? targets.map(({runner, paths}) => [runner, ...paths].join(' ')).join(' && '));

const kinds = [
	/test|spec|jest|mocha|cypress|e2e/,
	/lint|biome|ruff|clippy|fmt|format|prettier/,
	/type|tsc|mypy|pyright|build/,
];

/** A linter says nothing of tests. Of a task with any other name, it is not known what it checks. */
function mayCover(green: Target, other: Target): boolean {
	const [greenKind, otherKind] = [green, other].map(({runner}) => kinds.find(kind => kind.test(runner)));
	return !greenKind || !otherKind || greenKind === otherKind;
}

export class Standings {
	/** The failed checks that no later green run is known to cover, oldest first. */
	readonly open: Evidence[];
	private readonly green: GreenRun[];
	private readonly greenChecks: GreenRun[];

	constructor(
		private readonly runs: KnownRuns,
		private readonly edits: readonly Edit[],
	) {
		this.green = listGreenRuns(runs, () => true);
		this.greenChecks = listGreenRuns(runs, ({shape}) => shape.kind === 'check');
		const failed = runs.all.filter(run => run.shape.kind === 'check' && checksOutcome(run) === 'failed');
		this.open = keepLastOfEach(failed, ({shape}) => shape.targets).filter(run => !this.isCovered(run));
	}

	/** Whether all that it checked has passed since. */
	isCovered(run: Evidence): boolean {
		const later = this.green.filter(each => byTime(each, run) > 0).flatMap(({targets}) => targets);
		// A task that has passed lists what it stands for too, and that need not be covered by itself.
		const targets =
			checksOutcome(run) === 'passed' ? run.shape.targets.slice(0, run.shape.programs.length) : run.shape.targets;
		return targets.length > 0 && targets.every(target => later.some(each => covers(each, target)));
	}

	isOutdated(run: Evidence): boolean {
		return checksOutcome(run) === 'passed' && listEditedAfter(this.edits, run.at).length > 0;
	}

	/** What has come after a check. Nothing, if it still speaks for the code. */
	describeLater(run: Evidence): string | undefined {
		if (run.shape.kind !== 'check') return undefined;
		const edited = listEditedAfter(this.edits, run.at);
		const beforeEdits = edited.length > 0 ? `before edits to ${nameSome(edited)}` : undefined;
		if (checksOutcome(run) === 'passed') return beforeEdits;
		if (this.isCovered(run)) return 'and a later run that covers it passed';
		const later = this.greenChecks.filter(each => byTime(each, run) > 0);
		const passed = later.findLast(({targets}) =>
			targets.some(green => run.shape.targets.some(each => mayCover(green, each))),
		);
		if (passed) return `and later ${spellGreen(passed)} passed, which may or may not cover it`;
		const isOpen = checksOutcome(run) === 'failed';
		return [beforeEdits, isOpen && 'with no green run since'].filter(Boolean).join(', ') || undefined;
	}

	/** Such as "passed, before edits to `cart.js`". */
	describe(run: Evidence): string {
		return [outcomeWords(run), this.describeLater(run)].filter(Boolean).join(', ');
	}

	/** A sentence, if files have been edited since the last check of any kind. */
	describeUnchecked(): string | undefined {
		const last = this.runs.all.findLast(run => run.shape.kind === 'check' && checksOutcome(run) !== 'unfinished');
		const edited = last ? listEditedAfter(this.edits, last.at) : [];
		return edited.length > 0 ? `Nothing has been checked since the edits to ${nameSome(edited)}.` : undefined;
	}
}
