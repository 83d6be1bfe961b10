// Finds handoffs whose first record is lost from the journal, and records them again from their stored copies.
import {join} from 'node:path';
import {readSidecar, type Sidecar} from '../../documents/sidecar.js';
import {copyPath, keptGenerations} from '../../documents/write/generations.js';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import {journalLog, journalPath, record} from '../../model/journal.js';
import {appendRecords, parseLogLine} from '../../store/log-lines.js';
import type {Project} from '../../store/project.js';
import {listFolder, readText} from '../../system/files.js';
import {type Finding, ok, warning} from './finding.js';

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

export function checkHandoffs(project: Project): Finding {
	const lost = findLostHandoffs(project);
	if (lost.length === 0) return ok('each has its record');
	const tasks = lost.map(({sidecar}) => sidecar.task).join(', ');
	return warning(`the journal has lost the record of ${tasks}`, 'the documents are whole', () => {
		for (const handoff of lost) recordAgain(project, handoff);
	});
}
