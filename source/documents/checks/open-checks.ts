// An open check is a failed one with no later green run of the same command, or of the same runner with less of a filter.
import type {Redactor} from '../secrets/redact.js';
import type {Sidecar} from '../sidecar.js';
import {byTime, type Evidence} from './evidence.js';
import type {GreenRun, KnownRuns} from './known-runs.js';
import {checksOutcome, covers} from './run.js';
import {type CheckStore, redactTargets, type StoredCheck} from './stored-check.js';

export type OpenChecks = {stored: StoredCheck[]; leftOut: number};

const mostOpen = 20;
const mostGreen = 30;

/** Of runs that check the same, the last. They must come oldest first. */
function keepLastOfEach<Item>(runs: Item[], key: (run: Item) => unknown): Item[] {
	const last = new Map(runs.map(run => [JSON.stringify(key(run)), run]));
	const kept = new Set(last.values());
	return runs.filter(run => kept.has(run));
}

function listGreenRuns({all, greenEarlier}: KnownRuns, isWanted: (run: Evidence) => boolean): GreenRun[] {
	const passed = all.filter(run => checksOutcome(run) === 'passed' && isWanted(run));
	const runs = [...greenEarlier, ...passed.map(({at, order, shape}) => ({at, order, targets: shape.targets}))];
	return keepLastOfEach(runs.sort(byTime), ({targets}) => targets);
}

export function findOpenChecks(runs: KnownRuns): Evidence[] {
	const green = listGreenRuns(runs, () => true);
	const failed = runs.all.filter(run => run.shape.kind === 'check' && checksOutcome(run) === 'failed');
	return keepLastOfEach(failed, ({shape}) => shape.targets).filter(run => {
		const later = green.filter(each => byTime(each, run) > 0);
		return !run.shape.targets.every(target => later.some(({targets}) => targets.some(each => covers(each, target))));
	});
}

export async function storeOpenChecks(
	open: Evidence[],
	leftOutEarlier: number,
	store: CheckStore,
): Promise<OpenChecks> {
	const stored: StoredCheck[] = [];
	for (const run of open.slice(-mostOpen)) stored.push(await store.keepOpen(run));
	const leftOutNow = open.length - stored.length;
	return {stored, leftOut: Math.max(leftOutEarlier, leftOutNow)};
}

export async function storeGreenRuns(runs: KnownRuns, redactor: Redactor): Promise<Sidecar['greenRuns']> {
	const latest = listGreenRuns(runs, ({shape}) => shape.kind === 'check').slice(-mostGreen);
	const targets = await redactTargets(
		latest.flatMap(run => run.targets),
		redactor,
	);
	return latest.map(run => ({at: new Date(run.at).toISOString(), targets: targets.splice(0, run.targets.length)}));
}
