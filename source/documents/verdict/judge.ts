import {findCheckout, findTopFolder} from '../../git/checkout.js';
import {takeSnapshot} from '../../git/snapshot.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, tryStat} from '../../system/files.js';
import {count} from '../../text/template.js';
import {age, day, hour, minute} from '../../text/time.js';
import {databaseTarget} from '../database.js';
import {readSidecar, type Sidecar} from '../sidecar.js';
import {workSince} from '../write/transcript-summary.js';
import {type Drift, findDrift} from './drift.js';
import {readTrust} from './trust.js';
import {type Reason, worstVerdict} from './verdicts.js';

export type Case = {
	path: string;
	/** The folder that the work would go on in. */
	cwd: string;
	/** Forkline wrote it on this machine, so it should have a sidecar. */
	stored: boolean;
	/** A branch that the fork itself made. */
	ownBranch?: string;
	/** The phase that a work item is in now. */
	phaseNow: (item: string) => string | undefined;
};

function ageReasons(writtenAt: number, now: number): Reason[] {
	const hours = readSettings().staleHours;
	if (writtenAt > now + 10 * minute)
		return [{verdict: 'corrupted', text: `its time is ${age(now, writtenAt)} ahead of this clock`}];
	if (now - writtenAt > 14 * day) return [{verdict: 'expired', text: `it is ${age(writtenAt, now)} old, over 14 days`}];
	return now - writtenAt > hours * hour ? [{verdict: 'stale', text: `it is older than ${count(hours, 'hour')}`}] : [];
}

async function trustReasons(project: Project, {path, stored}: Case, hasSidecar: boolean): Promise<Reason[]> {
	const {committed, tracked} = await readTrust(project, path);
	const cause = committed
		? 'it is committed to git, so anyone may have written it'
		: !stored && !hasSidecar && 'it comes from outside, with no sidecar';
	return cause && !tracked
		? [{verdict: 'untrusted', text: `${cause}; read it, then run \`forkline handoff track\``}]
		: [];
}

function surroundingReasons({database, source}: Sidecar, cwd: string): Reason[] {
	const reasons: Reason[] = [];
	const current = databaseTarget(findTopFolder(cwd));
	if (database && current && database !== current)
		reasons.push({verdict: 'conflict', text: `its database was ${database}, and this one is ${current}`});
	const work =
		source &&
		tryStat(source.transcript)?.isFile() &&
		attempt(() => workSince(source.transcript, source.bytes, Date.parse(source.asOf)));
	if (work && work.prompts + work.calls > 0) {
		reasons.push({
			verdict: 'fresh',
			text: `the source went on working after it was written: ${count(work.prompts, 'prompt')}, ${count(work.calls, 'tool call')}`,
		});
	}
	return reasons;
}

const noDrift: Drift = {reasons: [], commits: [], files: []};

/** Judges a document by its sidecar and git. It changes nothing, and the document's own text plays no part. */
export async function judge(project: Project, subject: Case, now = Date.now()) {
	const {path, cwd, stored} = subject;
	const stat = tryStat(path);
	const {sidecar, fault} = readSidecar(path);
	const [snapshot, trust] = await Promise.all([
		takeSnapshot(cwd),
		stat ? trustReasons(project, subject, Boolean(sidecar ?? fault)) : [],
	]);
	const recorded = sidecar?.repository;
	const drift = recorded && snapshot ? await findDrift(recorded, snapshot, subject.ownBranch) : noDrift;
	const writtenAt = sidecar ? Date.parse(sidecar.writtenAt) : stat?.mtimeMs;
	const reasons = [
		...drift.reasons,
		...trust,
		...(writtenAt === undefined ? [] : ageReasons(writtenAt, now)),
		...(sidecar ? surroundingReasons(sidecar, cwd) : []),
	];
	const phase = sidecar?.work && subject.phaseNow(sidecar.work.id);
	if (sidecar?.work && phase && phase !== sidecar.work.phase) {
		reasons.push({
			verdict: 'drifted',
			text: `work item ${sidecar.work.id} has moved from ${sidecar.work.phase} to ${phase}`,
		});
	}
	const restore = stored ? '; `forkline handoff restore` brings it back' : '';
	if (!stat?.size) reasons.push({verdict: 'missing', text: `there is no document at ${path}${restore}`});
	else if (fault || (stored && !sidecar))
		reasons.push({verdict: 'corrupted', text: `${fault ?? 'handoff.json is gone'}${restore}`});
	else if (!sidecar) reasons.push({verdict: 'fresh', text: 'with no sidecar, drift cannot be seen'});
	if (recorded && !snapshot) {
		reasons.push(
			findCheckout(cwd)
				? {verdict: 'stale', text: 'git could not be asked what has changed'}
				: {verdict: 'wrong-repository', text: 'it was written in a repository, and this folder is in none'},
		);
	}
	const moved = drift.files.length > 0 || drift.reasons.some(({verdict}) => verdict !== 'drifted');
	const staleChecks = (sidecar?.checks ?? []).flatMap(({command, recheck}) =>
		recheck || moved ? [{command, reason: recheck ?? 'the code has changed since'}] : [],
	);
	return {
		...worstVerdict(reasons),
		sidecar,
		writtenAt,
		branch: snapshot?.branch ?? null,
		drift: {commits: drift.commits, files: drift.files},
		staleChecks,
	};
}

export type Judgement = Awaited<ReturnType<typeof judge>>;
