import {readFileSync, statfsSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {readSidecar} from '../../documents/sidecar.js';
import {copyPath, keptGenerations} from '../../documents/write/generations.js';
import {repairWorktrees} from '../../git/worktrees.js';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import {journalLog, journalPath, record} from '../../model/journal.js';
import {messageLog, messageLogPath} from '../../model/messages/log.js';
import {appendRecords, parseLogLine} from '../../store/log-lines.js';
import {blankDamage} from '../../store/log-repair.js';
import {dropSnapshots} from '../../store/log-snapshot.js';
import type {Project} from '../../store/project.js';
import {listFolder, makeFolder, readText, remove, tryStat, writeWhole} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {count} from '../../text/template.js';
import {age, minute} from '../../text/time.js';
import {type Finding, ok, warning} from './finding.js';
import {followMove, movedFrom} from './moved.js';

export function checkDisk({store}: Project): Finding {
	let folder = store;
	while (!tryStat(folder)) folder = dirname(folder);
	const probe = join(folder, `.probe-${newId()}`);
	writeWhole(probe, Buffer.alloc(8192), {durable: true});
	remove(probe);
	const {bavail, bsize} = statfsSync(folder);
	const free = Math.floor((bavail * bsize) / 1e6);
	return free < 20
		? warning(`only ${free} MB are free`, 'free some space; on a full disk, commands refuse and lose nothing')
		: ok('it can be written');
}

export function checkLogs(project: Project): Finding {
	const logs = [
		{path: journalPath(project), ...journalLog.audit(journalPath(project))},
		{path: messageLogPath(project), ...messageLog.audit(messageLogPath(project))},
	];
	const damaged = logs.filter(log => log.damaged.length > 0);
	if (damaged.length === 0)
		return ok(
			`${project.store}; ${count(
				logs.reduce((sum, log) => sum + log.lines, 0),
				'line',
			)}`,
		);
	const detail = damaged.map(log => `${log.path} is damaged at line ${log.damaged.slice(0, 10).join(', ')}`).join('; ');
	return warning(detail, 'those lines are skipped, and all others are read', () => {
		for (const log of damaged) {
			blankDamage(log.path, log.damaged);
			dropSnapshots(log.path);
		}
	});
}

/** A handoff whose first record is lost is known by its copy, and by the folder that holds the same generation. */
function lostHandoffs(project: Project) {
	const {handoffs} = journalLog.audit(journalPath(project)).state;
	const documents = listFolder(handoffsFolder(project)).map(name => join(handoffsFolder(project), name, 'HANDOFF.md'));
	return listFolder(join(project.store, 'generations')).flatMap(id => {
		const sidecar = handoffs[id]
			? undefined
			: readSidecar(copyPath(project, {id}, keptGenerations(project, {id}).at(-1) ?? 0)).sidecar;
		const path = sidecar && documents.find(document => readSidecar(document).sidecar?.writtenAt === sidecar.writtenAt);
		return sidecar
			? [{id, sidecar, path: path ?? join(handoffsFolder(project), `${sidecar.task}-${id}`, 'HANDOFF.md')}]
			: [];
	});
}

export function checkHandoffs(project: Project): Finding {
	const lost = lostHandoffs(project);
	if (lost.length === 0) return ok('each has its record');
	return warning(
		`the journal has lost the record of ${lost.map(({sidecar}) => sidecar.task).join(', ')}`,
		'the documents are whole',
		() => {
			const lines = readText(journalPath(project))?.split('\n') ?? [];
			for (const {id, sidecar, path} of lost) {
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
				const later = lines
					.filter(line => line.includes(`"handoff":"${id}"`))
					.flatMap(line => parseLogLine(line).records);
				appendRecords(
					journalPath(project),
					later.filter(({type}) => type.startsWith('handoff.')),
				);
			}
		},
	);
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
		() => remove(join(project.store, 'live', 'census.json')),
	);
}

export function checkPlace(project: Project): Finding {
	const old = movedFrom(project);
	if (!old) return ok(project.root);
	return warning(
		`it seems to have moved from ${old.root}`,
		'its sessions and handoffs are still filed under that path',
		async backup => {
			backUpLogs(old, join(backup, 'before-the-move'));
			followMove(project, old, backup);
			await repairWorktrees(project.root);
		},
	);
}

export function backUpLogs({store}: Project, folder: string): void {
	makeFolder(folder);
	for (const name of listFolder(store).filter(each => /\.jsonl?$/.test(each)))
		writeWhole(join(folder, name), readFileSync(join(store, name)), {durable: true});
}
