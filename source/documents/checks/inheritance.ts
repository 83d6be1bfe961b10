// What a document takes over from the store's copies of its line's earlier documents.
import {type Check, readSidecar} from '../sidecar.js';
import {checkAsEvidence, type Evidence, runKey} from '../write/evidence.js';
import type {Target} from './shape.js';
import type {TakenBackTimes} from './taken-back-times.js';

export type GreenRun = {at: number; order?: number; targets: Target[]};

export type Inheritance = {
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
