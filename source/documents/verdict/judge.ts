import type {Stats} from 'node:fs';
import {openTranscript} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {findTopFolder, readBranch} from '../../git/checkout.js';
import {type Snapshot, tryTakeSnapshot} from '../../git/snapshot.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, tryStat} from '../../system/files.js';
import type {Result} from '../../system/run.js';
import {count} from '../../text/template.js';
import {age, day, hour, minute} from '../../text/time.js';
import {databaseTarget} from '../database.js';
import {readSidecar, type Sidecar, type SidecarReading} from '../sidecar.js';
import {gitFailureWords} from '../try-git.js';
import {type Drift, findDrift, noDrift, onlyReason, unknownDrift} from './drift.js';
import type {Survey} from './survey.js';
import {findDistrust} from './trust.js';
import {type Reason, worstVerdict} from './verdicts.js';

/** Of a document from another machine. What its sidecar says of that machine's files cannot be looked at here. */
type Carried = Pick<Handoff, 'origin' | 'largeFiles'>;

/** The sidecar, with this machine's times for the large files that came unchanged. */
function withOwnTimes(sidecar: Sidecar | undefined, {largeFiles = []}: Carried = {}): Sidecar | undefined {
	if (!sidecar?.repository || largeFiles.length === 0) return sidecar;
	const dirty = sidecar.repository.dirty.map(file => ({...file, ...largeFiles.find(({path}) => path === file.path)}));
	return {...sidecar, repository: {...sidecar.repository, dirty}};
}

function judgeLeftBehind({origin}: Carried = {}): Reason | undefined {
	const left = origin?.past?.work.leftBehind;
	if (!left) return undefined;
	const text = `it was carried without \`--with-changes\`, which left ${count(left, 'uncommitted file')} on the other machine`;
	return {verdict: 'drifted', text};
}

type Source = NonNullable<Sidecar['source']>;
type Activity = {prompts: number; calls: number};

function countActivity(transcript: Transcript, {bytes, asOf}: Source): Activity {
	const activity = {prompts: 0, calls: 0};
	const seenAt = Date.parse(asOf);
	for (const event of transcript.events(bytes)) {
		if (event.at <= seenAt) continue;
		if (event.kind === 'call') activity.calls++;
		if (event.kind === 'prompt' || (event.kind === 'notice' && event.startsTurn)) activity.prompts++;
	}
	return activity;
}

/** The prompts and tool calls that a document's writer did not see; nothing if the transcript cannot be read. */
async function readLaterActivity(source: Source): Promise<Activity | undefined> {
	if (!tryStat(source.transcript)?.isFile()) return undefined;
	const transcript = await openTranscript(source.transcript, source.agent);
	return transcript && attempt(() => countActivity(transcript, source));
}

type DocumentToJudge = {
	path: string;
	/** The folder that the work would go on in. */
	cwd: string;
	/** Forkline wrote it on this machine, so it should have a sidecar. */
	stored: boolean;
	/** It came from another machine. */
	carried?: Carried;
	/** A branch that the fork itself made. */
	ownBranch?: string;
	/** It is one of many, and git has been asked about them all. */
	survey?: Survey;
	/** The phase that a work item is in now. */
	readPhase: (item: string) => string | undefined;
	/** The work item that a branch is on now. With no branch, the folder's. */
	readItemOnBranch: (branch: string | undefined) => string | undefined;
};

async function judgeRepository(
	sidecar: Sidecar | undefined,
	snapshot: Result<Snapshot | undefined>,
	{ownBranch, survey}: DocumentToJudge,
): Promise<Drift> {
	if (!snapshot.ok) return unknownDrift(snapshot.reason);
	if (sidecar?.gitFailure) {
		const text = `drift cannot be seen, since ${gitFailureWords('when it was written', sidecar.gitFailure)}`;
		return {...onlyReason({verdict: 'stale', text}), isUnknown: true};
	}
	if (!sidecar?.repository || !snapshot.value) return noDrift;
	return findDrift(sidecar.repository, snapshot.value, {writtenAt: Date.parse(sidecar.writtenAt), ownBranch, survey});
}

/** A folder that was gone when the document was written, or a worktree that has gone since with work in it. */
function judgeLoss({repository}: Sidecar, project: Project, isCarried: boolean): Reason | undefined {
	if (!repository) return undefined;
	const {lostFolder, root, worktree, dirty} = repository;
	if (lostFolder) {
		const text = `its folder ${lostFolder} was gone when it was written, and any uncommitted work there is lost`;
		return {verdict: 'stale', text};
	}
	// The worktrees of another clone, perhaps on another machine, cannot be seen from here.
	if (isCarried || root !== project.root || dirty.length === 0 || tryStat(worktree)) return undefined;
	return {
		verdict: 'stale',
		text: `its worktree ${worktree} is gone, and had ${count(dirty.length, 'uncommitted file')}`,
	};
}

function judgeAge(writtenAt: number | undefined, now: number): Reason | undefined {
	if (writtenAt === undefined) return undefined;
	const {staleHours} = readSettings();
	if (writtenAt > now + 10 * minute)
		return {verdict: 'corrupted', text: `its time is ${age(now, writtenAt)} ahead of this clock`};
	if (now - writtenAt > 14 * day) return {verdict: 'expired', text: `it is ${age(writtenAt, now)} old, over 14 days`};
	if (now - writtenAt > staleHours * hour)
		return {verdict: 'stale', text: `it is older than ${count(staleHours, 'hour')}`};
	return undefined;
}

function judgeDatabase({database}: Sidecar, cwd: string): Reason | undefined {
	const current = databaseTarget(findTopFolder(cwd));
	if (!database || !current || database === current) return undefined;
	return {verdict: 'conflict', text: `its database was ${database}, and this one is ${current}`};
}

async function judgeSource({source}: Sidecar): Promise<Reason | undefined> {
	const later = source && (await readLaterActivity(source));
	if (!later || later.prompts + later.calls === 0) return undefined;
	const amounts = `${count(later.prompts, 'prompt')}, ${count(later.calls, 'tool call')}`;
	return {verdict: 'fresh', text: `the source went on working after it was written: ${amounts}`};
}

function judgeWorkItem({work}: Sidecar, {cwd, readPhase, readItemOnBranch}: DocumentToJudge): Reason | undefined {
	if (!work) return undefined;
	const current = readItemOnBranch(readBranch(cwd));
	if (current && current !== work.id)
		return {verdict: 'conflict', text: `it was written for work item ${work.id}, and the work here is on ${current}`};
	const phase = readPhase(work.id);
	if (!phase || phase === work.phase) return undefined;
	return {verdict: 'drifted', text: `work item ${work.id} has moved from ${work.phase} to ${phase}`};
}

function judgeFiles(
	{path, stored, carried}: DocumentToJudge,
	stat: Stats | undefined,
	{sidecar, fault}: SidecarReading,
): Reason | undefined {
	const remedy = stored ? '; `forkline handoff restore` brings it back' : '';
	if (!stat?.size) return {verdict: 'missing', text: `there is no document at ${path}${remedy}`};
	if (sidecar) return undefined;
	if (fault || (stored && carried?.origin?.past?.hasSidecar !== false))
		return {verdict: 'corrupted', text: `${fault ?? 'handoff.json is gone'}${remedy}`};
	return {verdict: 'fresh', text: 'with no sidecar, drift cannot be seen'};
}

/** Why no check speaks for the code as it is now, if none does. */
function findReasonToRecheck({files, reasons, isUnknown}: Drift): string | undefined {
	const hasConflict = reasons.some(({verdict}) => verdict === 'conflict' || verdict === 'wrong-repository');
	if (files.length > 0 || hasConflict) return 'the code has changed since';
	return isUnknown ? 'git could not be asked whether the code has changed' : undefined;
}

function listStaleChecks(sidecar: Sidecar | undefined, drift: Drift) {
	const reasonForAll = sidecar?.repository?.lostFolder
		? 'the folder that it ran in is gone'
		: findReasonToRecheck(drift);
	return (sidecar?.checks ?? []).flatMap(({command, recheck}) => {
		const reason = recheck ?? reasonForAll;
		return reason ? [{command, reason}] : [];
	});
}

const leftRepository: Reason = {
	verdict: 'wrong-repository',
	text: 'it was written in a repository, and this folder is in none',
};

/** Judges a document by its sidecar and git. It changes nothing, and the document's own text plays no part. */
export async function judge(project: Project, document: DocumentToJudge, now = Date.now()) {
	const {path, cwd, stored, carried, survey} = document;
	const origin = carried?.origin;
	const stat = tryStat(path);
	const reading = readSidecar(path);
	const {sidecar, fault} = reading;
	const [snapshot, distrust] = await Promise.all([
		survey?.snapshot ?? tryTakeSnapshot(cwd),
		stat && findDistrust(project, {path, stored, origin}, Boolean(sidecar || fault), survey),
	]);
	const drift = await judgeRepository(withOwnTimes(sidecar, carried), snapshot, document);
	const writtenAt = sidecar ? Date.parse(sidecar.writtenAt) : stat?.mtimeMs;
	const reasons = [
		...drift.reasons,
		distrust,
		sidecar && judgeLoss(sidecar, project, origin !== undefined),
		judgeLeftBehind(carried),
		// Another machine's clock may be ahead.
		judgeAge(origin && writtenAt ? Math.min(writtenAt, now) : writtenAt, now),
		sidecar && judgeDatabase(sidecar, cwd),
		sidecar && !origin ? await judgeSource(sidecar) : undefined,
		sidecar && judgeWorkItem(sidecar, document),
		judgeFiles(document, stat, reading),
	];
	const isOutsideGit = snapshot.ok && !snapshot.value;
	if (sidecar?.repository && isOutsideGit) reasons.push(leftRepository);
	// The branch can be read from disk even when git fails.
	const branch = snapshot.ok ? snapshot.value?.branch : readBranch(cwd);
	return {
		...worstVerdict(reasons.filter(reason => reason !== undefined)),
		sidecar,
		writtenAt,
		branch: branch ?? null,
		drift: {commits: drift.commits, files: drift.files},
		staleChecks: listStaleChecks(sidecar, drift),
	};
}
