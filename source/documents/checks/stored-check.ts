// A run as a handoff keeps it: an entry in the sidecar and a file of its output, both redacted, and whether to run it again.

import {join} from 'node:path';
import {digest, fingerprintFile} from '../../git/file-state.js';
import {filesBetween, headAt} from '../../git/history.js';
import type {Snapshot} from '../../git/snapshot.js';
import {withoutColours} from '../../text/printable.js';
import type {TranscriptSummary} from '../conversation/transcript-summary.js';
import {clipStart, outcomeWords} from '../format.js';
import type {Redactor} from '../secrets/redact.js';
import type {Check, Sidecar, Target} from '../sidecar.js';
import {gitFailureWords, tryGit} from '../try-git.js';
import type {FolderFacts} from '../write/work-folder.js';
import {type Evidence, limitOutput} from './evidence.js';
import type {KnownRuns} from './known-runs.js';
import {listEditedAfter, listEdits, listGreenRuns} from './standing.js';

/** What a check is held against. `changed` are the files that changed while the conversation went on. */
type CheckContext = FolderFacts & {conversation: TranscriptSummary; changed: string[]};

type Assessment = Pick<Check, 'head' | 'recheck'>;

const editsStart = 'it was followed by edits to ';

export const isOutdated = ({recheck}: Assessment) => recheck?.startsWith(editsStart) ?? false;

function describeEdits([first, ...others]: string[]): string | null {
	return first === undefined ? null : `${editsStart}${first}${others.length > 0 ? ' and more' : ''}`;
}

/** Compares contents, since a new worktree, or a commit of the same changes, gives files new times and no new code. */
async function listChangesSince(
	then: NonNullable<Sidecar['repository']>,
	now: Snapshot,
): Promise<string[] | undefined> {
	if (!then.head || !now.head) return undefined;
	const committed = then.head === now.head ? [] : await filesBetween(now.worktree, then.head, now.head);
	if (!committed) return undefined;
	const dirtyThen = new Map(then.dirty.map(({path, fingerprint}) => [path, fingerprint]));
	const suspects = new Set([...dirtyThen.keys(), ...now.dirty.map(({path}) => path), ...committed]);
	return [...suspects].filter(path => dirtyThen.get(path) !== fingerprintFile(join(now.worktree, path)));
}

/** Nothing if the document that recorded the run cannot be compared with the present code. */
async function assessRecorded({recorded}: Evidence, snapshot?: Snapshot): Promise<Assessment | undefined> {
	if (!recorded) return undefined;
	const {check, sidecar} = recorded;
	if (isOutdated(check)) return {head: check.head, recheck: check.recheck};
	if (check.recheck || !check.head || !sidecar.repository || !snapshot) return undefined;
	const changes = await listChangesSince(sidecar.repository, snapshot);
	return changes && {head: check.head, recheck: describeEdits(changes)};
}

async function assessWithGit(evidence: Evidence, {snapshot, conversation, changed}: CheckContext): Promise<Assessment> {
	const recorded = await assessRecorded(evidence, snapshot);
	if (recorded) return recorded;
	let head = evidence.head ?? null;
	if (evidence.head === undefined && snapshot) head = (await headAt(snapshot.worktree, evidence.at)) ?? null;
	if (evidence.head === null) return {head, recheck: 'it has no HEAD'};
	const isOlder = head && snapshot?.head && head !== snapshot.head;
	const committed = head && isOlder ? await filesBetween(snapshot.worktree, head, snapshot.head ?? head) : changed;
	if (!committed) return {head, recheck: 'its HEAD is not in this repository'};
	return {head, recheck: describeEdits(listEditedAfter(listEdits({conversation, snapshot}, committed), evidence.at))};
}

/** The HEAD that a check ran at, and why it no longer speaks for the code, if it does not. */
async function assessCheck(evidence: Evidence, facts: CheckContext): Promise<Assessment> {
	const unknown = (reason: string) => ({
		head: evidence.head ?? null,
		recheck: gitFailureWords('what changed after it', reason),
	});
	if (facts.gitFailure) return unknown(facts.gitFailure);
	const assessment = await tryGit(() => assessWithGit(evidence, facts));
	return assessment.ok ? assessment.value : unknown(assessment.reason);
}

export type StoredCheck = {check: Check; output: string};

/** How many characters of an open check's output are kept. Four times as many are redacted, so no cut hides a secret. */
const openOutputEnd = 16_000;
const mostEarlierChecks = 12;

export async function redactTargets(targets: Target[], redactor: Redactor): Promise<Target[]> {
	const texts = targets.flatMap(({runner, folder, paths, narrowing}) => [runner, folder, ...paths, ...narrowing]);
	const clean = texts.length > 0 ? await redactor.cleanAll(texts) : [];
	return targets.map(({paths, narrowing}) => {
		const [runner = '', folder = ''] = clean.splice(0, 2);
		return {runner, folder, paths: clean.splice(0, paths.length), narrowing: clean.splice(0, narrowing.length)};
	});
}

/** One short line: how it ended, whether the code has changed since, and where its output is. */
export function describeStoredCheck(check: Check): string {
	const doubt = check.recheck ? `; recheck: ${check.recheck}` : '';
	const since = isOutdated(check) ? `, before edits to ${check.recheck?.slice(editsStart.length)}` : doubt;
	return `${outcomeWords(check)}${since}; output in ${check.evidence}`;
}

export class CheckStore {
	private readonly kept = new Map<Evidence, StoredCheck>();

	constructor(
		private readonly context: CheckContext,
		private readonly redactor: Redactor,
	) {}

	private async store(
		run: Evidence,
		output: string,
		assessment: Pick<Check, 'head' | 'recheck'>,
	): Promise<StoredCheck> {
		const texts = [run.command, assessment.recheck ?? '', ...run.shape.programs];
		const [command = '', recheck, ...programs] = await this.redactor.cleanAll(texts);
		const check: Check = {
			command,
			at: new Date(run.at).toISOString(),
			outcome: run.outcome === 'passed' ? 'passed' : 'failed',
			exitCode: run.exitCode ?? null,
			head: assessment.head,
			evidence: `evidence/${digest(output)}.txt`,
			recheck: recheck || null,
			run: run.number,
			shape: {...run.shape, programs, targets: await redactTargets(run.shape.targets, this.redactor)},
		};
		return {check, output};
	}

	/** A run that a claim stands on, with whether the code has changed since. */
	async keep(run: Evidence): Promise<StoredCheck> {
		const known = this.kept.get(run);
		if (known) return known;
		const output = limitOutput(await this.redactor.clean(withoutColours(run.output() ?? '')));
		const stored = await this.store(run, output, await assessCheck(run, this.context));
		this.kept.set(run, stored);
		return stored;
	}

	/** The redacted end of a run's output. */
	async readEnd(run: Evidence, longest: number): Promise<string> {
		const end = clipStart(withoutColours(run.output() ?? ''), 4 * openOutputEnd);
		return clipStart(await this.redactor.clean(end), longest);
	}

	/** An open check stays open whatever the code has become, so git is not asked. */
	async keepOpen(run: Evidence): Promise<StoredCheck> {
		return this.store(run, await this.readEnd(run, openOutputEnd), {head: run.head ?? null, recheck: null});
	}
}

/** The runs behind earlier Verified claims that this document does not repeat, so that a later one still can. */
export async function carryEarlierChecks(runs: KnownRuns, used: ReadonlySet<Evidence>, store: CheckStore) {
	const isSettled = ({outcome}: Evidence) => outcome === 'passed' || outcome === 'failed';
	const isLastRun = (run: Evidence) => (runs.find(run.command) ?? run).at <= run.at;
	const carried = runs.claimedEarlier.filter(run => !used.has(run) && isSettled(run) && isLastRun(run));
	const stored: StoredCheck[] = [];
	for (const run of carried.slice(-mostEarlierChecks))
		if (run.output() !== undefined) stored.push(await store.keep(run));
	return stored;
}

export type OpenChecks = {stored: (StoredCheck & {run: Evidence})[]; leftOut: number};

const mostOpen = 20;
const mostGreen = 30;

export async function storeOpenChecks(
	open: Evidence[],
	leftOutEarlier: number,
	store: CheckStore,
): Promise<OpenChecks> {
	const stored: OpenChecks['stored'] = [];
	for (const run of open.slice(-mostOpen)) stored.push({run, ...(await store.keepOpen(run))});
	return {stored, leftOut: Math.max(leftOutEarlier, open.length - stored.length)};
}

export async function storeGreenRuns(runs: KnownRuns, redactor: Redactor): Promise<Sidecar['greenRuns']> {
	const latest = listGreenRuns(runs, ({shape}) => shape.kind === 'check').slice(-mostGreen);
	const targets = await redactTargets(
		latest.flatMap(run => run.targets),
		redactor,
	);
	return latest.map(run => ({at: new Date(run.at).toISOString(), targets: targets.splice(0, run.targets.length)}));
}
