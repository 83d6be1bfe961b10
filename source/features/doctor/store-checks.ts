// The checks of a project's store, each with its repair.
import {readFileSync, statfsSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {copyPath, keptGenerations} from '../../documents/generations.js';
import {readSidecar, type Sidecar} from '../../documents/sidecar.js';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import {journalLog, journalPath, readJournal, record} from '../../model/journal.js';
import {messageLog, messageLogPath} from '../../model/messages/message-log.js';
import {outboxLog, outboxPath} from '../../model/messages/outbox.js';
import {appendRecords, parseLogLine} from '../../store/log-lines.js';
import {blankDamage} from '../../store/log-repair.js';
import type {Project} from '../../store/project.js';
import {listFolder, makeFolder, readText, remove, tryStat, writeWhole} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {count} from '../../text/template.js';
import {age, minute} from '../../text/time.js';
import {runningCachePath} from '../../tracker/running-cache.js';
import {forgetSession, listUnfinished} from '../forget/forget.js';
import {followMove, joinStores} from '../project/merge-stores.js';
import {findSecondStore, findStrandedRoot, movedFrom} from '../project/misplaced.js';
import {type Finding, ok, warning} from './finding.js';

export function checkDisk({store}: Project): Finding {
	let folder = store;
	while (!tryStat(folder)) folder = dirname(folder);
	const probe = join(folder, `.probe-${newId()}`);
	writeWhole(probe, Buffer.alloc(8192), {durable: true});
	remove(probe);
	const {bavail, bsize} = statfsSync(folder);
	const freeMegabytes = Math.floor((bavail * bsize) / 1e6);
	if (freeMegabytes >= 20) return ok('it can be written');
	return warning(
		`only ${freeMegabytes} MB are free`,
		'free some space; on a full disk, commands refuse and lose nothing',
	);
}

export function checkLogs(project: Project): Finding {
	const logs = [
		{path: journalPath(project), ...journalLog.audit(journalPath(project))},
		{path: messageLogPath(project), ...messageLog.audit(messageLogPath(project))},
		{path: outboxPath(project), ...outboxLog.audit(outboxPath(project))},
	];
	const damaged = logs.filter(log => log.damaged.length > 0);
	const lines = logs.reduce((sum, log) => sum + log.lines, 0);
	const unread = logs.flatMap(log => log.unread).length;
	const kept = unread > 0 ? `; ${count(unread, 'record')} kept but not read, perhaps from a newer Forkline` : '';
	if (damaged.length === 0) return ok(`${project.store}; ${count(lines, 'line')}${kept}`);
	const detail = damaged.map(log => `${log.path} is damaged at line ${log.damaged.slice(0, 10).join(', ')}`).join('; ');
	return warning(detail, 'those lines are skipped, and all others are read', () => {
		for (const log of damaged) blankDamage(log.path, log.damaged);
	});
}

export function checkForgetting(project: Project): Finding | undefined {
	const unfinished = listUnfinished(readJournal(project));
	if (unfinished.length === 0) return undefined;
	const names = unfinished.map(({name}) => `"${name}"`).join(', ');
	return warning(`forgetting ${names} was cut off`, 'some of its text is still stored', async () => {
		for (const {id} of unfinished) await forgetSession(project, id, []);
	});
}

export function checkClock(project: Project): Finding {
	const {sessions, handoffs} = journalLog.audit(journalPath(project)).state;
	const times = [
		...Object.values(sessions).map(({changedAt}) => changedAt),
		...Object.values(handoffs).map(({writtenAt = 0}) => writtenAt),
	];
	const latest = times.reduce((most, time) => Math.max(most, time), 0);
	if (latest <= Date.now() + 10 * minute) return ok('no record is ahead of it');
	return warning(
		`records are up to ${age(Date.now(), latest)} ahead of it, so it has jumped`,
		'set it right; order and status do not depend on it, but a handoff written ahead is `corrupted` until it is written again',
		() => remove(runningCachePath(project)),
	);
}

function checkOneStore(project: Project): Finding {
	const other = findSecondStore(project);
	if (!other) return ok(project.root);
	return warning(
		`this repository has a second store, filed under ${other.root}`,
		'each store shows only its own sessions and handoffs until they are joined',
		backup => {
			backUpLogs(other, join(backup, 'second-store'));
			joinStores(project, other, backup);
		},
	);
}

export function checkProjectPath(project: Project): Finding {
	const stranded = findStrandedRoot(project);
	if (stranded) {
		const hint = 'run `forkline doctor --repair` in its main checkout';
		return warning(`the project of this worktree seems to have moved from ${stranded}`, hint);
	}
	const old = movedFrom(project);
	if (!old) return checkOneStore(project);
	return warning(
		`it seems to have moved from ${old.root}`,
		'its sessions and handoffs are still filed under that path',
		async backup => {
			backUpLogs(old, join(backup, 'before-the-move'));
			await followMove(project, old, backup);
		},
	);
}

export function backUpLogs({store}: Project, folder: string): void {
	makeFolder(folder);
	const logs = listFolder(store).filter(name => /\.jsonl?$/.test(name));
	for (const name of logs) writeWhole(join(folder, name), readFileSync(join(store, name)), {durable: true});
}

type LostHandoff = {id: string; sidecar: Sidecar; path: string};

/** The document of the same generation as a stored copy; if it is gone, the place where it would be. */
function findDocument(project: Project, id: string, sidecar: Sidecar): string {
	const documentIn = (folder: string) => join(handoffsFolder(project), folder, 'HANDOFF.md');
	const documents = listFolder(handoffsFolder(project)).map(documentIn);
	const found = documents.find(document => readSidecar(document).sidecar?.writtenAt === sidecar.writtenAt);
	return found ?? documentIn(`${sidecar.task}-${id}`);
}

function readRecords(project: Project, id: string) {
	const lines = readText(journalPath(project))?.split('\n') ?? [];
	const ownLines = lines.filter(line => line.includes(`"handoff":"${id}"`));
	const records = ownLines.flatMap(line => parseLogLine(line).records);
	return records.filter(each => each.type.startsWith('handoff.') && 'handoff' in each && each.handoff === id);
}

function findLostHandoffs(project: Project): LostHandoff[] {
	const {handoffs} = journalLog.audit(journalPath(project)).state;
	const unrecorded = listFolder(join(project.store, 'generations')).filter(id => !handoffs[id]);
	return unrecorded.flatMap(id => {
		// A first record that this release cannot read is not lost.
		if (readRecords(project, id).some(({type}) => type === 'handoff.created')) return [];
		const latest = keptGenerations(project, {id}).at(-1) ?? 0;
		const {sidecar} = readSidecar(copyPath(project, {id}, latest));
		return sidecar ? [{id, sidecar, path: findDocument(project, id, sidecar)}] : [];
	});
}

/** The handoff's later records were passed over while it had no first record, so they are appended again. */
function recordAgain(project: Project, {id, sidecar, path}: LostHandoff): void {
	const later = readRecords(project, id);
	const {task, repository} = sidecar;
	record(project, {
		type: 'handoff.created',
		handoff: id,
		task,
		path,
		cwd: repository?.worktree ?? project.root,
		branch: repository?.branch ?? undefined,
		stored: true,
		plan: {},
	});
	appendRecords(journalPath(project), later);
}

/** Finds handoffs whose first record is lost from the journal. The repair records them again from their stored copies. */
export function checkHandoffs(project: Project): Finding {
	const lost = findLostHandoffs(project);
	if (lost.length === 0) return ok('each has its record');
	const tasks = lost.map(({sidecar}) => sidecar.task).join(', ');
	return warning(`the journal has lost the record of ${tasks}`, 'the documents are whole', () => {
		for (const handoff of lost) recordAgain(project, handoff);
	});
}
