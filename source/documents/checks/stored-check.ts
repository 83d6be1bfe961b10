// A run as a handoff keeps it: an entry in the sidecar, and a file of its output, both redacted.
import {digest} from '../../git/file-state.js';
import {withoutColours} from '../../text/printable.js';
import type {Redactor} from '../secrets/redact.js';
import type {Check} from '../sidecar.js';
import {type Evidence, limitOutput} from '../write/evidence.js';
import {assessCheck, type Scene} from '../write/recheck.js';
import {clipStart, outcomeWords} from '../write/spelling.js';
import type {KnownRuns} from './known-runs.js';
import type {Target} from './shape.js';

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

export function describeStoredCheck(check: Check): string {
	const toTheSecond = `${check.at.slice(0, 19)}Z`;
	const time = Date.parse(check.at) > 0 ? ` at ${toTheSecond}` : '';
	const recheck = check.recheck ? `; recheck: ${check.recheck}` : '';
	return `${outcomeWords(check)}${time}, output in ${check.evidence}${recheck}`;
}

export class CheckStore {
	private readonly kept = new Map<Evidence, StoredCheck>();

	constructor(
		private readonly scene: Scene,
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
		const stored = await this.store(run, output, await assessCheck(run, this.scene));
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
