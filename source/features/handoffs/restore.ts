import {dirname} from 'node:path';
import {copyPath, keptGenerations, placeCopy} from '../../documents/generations.js';
import {readDocument} from '../../documents/parse/read.js';
import {readSidecar, sidecarPath} from '../../documents/sidecar.js';
import {ForklineError} from '../../errors.js';
import {firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {listLineage} from '../../model/handoffs/tasks.js';
import {changeJournal, readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import type {DocumentRef} from './find-document.js';
import {storeForTask} from './store.js';

function describeGeneration(project: Project, handoff: Handoff, generation: number) {
	const copy = copyPath(project, handoff, generation);
	const {sidecar} = readSidecar(copy);
	const isCurrent = generation === handoff.generation;
	return {
		generation,
		handoff: handoff.id,
		path: isCurrent && tryStat(handoff.path) ? handoff.path : copy,
		writtenAt: sidecar ? Date.parse(sidecar.writtenAt) : null,
		author: sidecar?.author ?? null,
		delivered: isCurrent && firstLineDelivered(handoff),
	};
}

/** The kept generations of a document's task, oldest first. */
export function listGenerations(project: Project, document: DocumentRef) {
	if (!document.handoff) return [];
	const generations = listLineage(readJournal(project), document.handoff).flatMap(handoff =>
		keptGenerations(project, handoff).map(generation => describeGeneration(project, handoff, generation)),
	);
	return generations.sort((one, other) => one.generation - other.generation);
}

export function findGenerationPath(project: Project, document: DocumentRef, generation: number): string {
	const found = listGenerations(project, document).find(each => each.generation === generation);
	if (found) return found.path;
	throw new ForklineError(
		'not-found',
		`generation ${generation} of "${document.task}" is not kept`,
		'see `forkline handoff history`',
	);
}

/** Returns the files that it put back. */
function restoreLostFiles(project: Project, handoff: Handoff): string[] {
	const generation = keptGenerations(project, handoff).at(-1);
	if (generation === undefined) return [];
	const isSidecarDamaged = readSidecar(handoff.path).fault !== undefined;
	const isLost = (path: string) => {
		if (path === handoff.path) return !tryStat(path)?.size;
		return !tryStat(path) || (isSidecarDamaged && path === sidecarPath(handoff.path));
	};
	return placeCopy(project, copyPath(project, handoff, generation), handoff, isLost);
}

/** Puts back the files of these handoffs that are gone, and a sidecar that is damaged. It overwrites no document. */
export function restoreFiles(project: Project, handoffs: readonly Handoff[]): Promise<Handoff[]> {
	return changeJournal(project, () => {
		const restored: Handoff[] = [];
		for (const handoff of handoffs) {
			const files = restoreLostFiles(project, handoff);
			if (files.length > 0) restored.push(handoff);
		}
		return restored;
	});
}

/** An old generation comes back as the next one, with the time and the facts that it had. */
export function restoreGeneration(project: Project, document: DocumentRef, generation: number) {
	return changeJournal(project, () => {
		const path = findGenerationPath(project, document, generation);
		const {sidecar, fault} = readSidecar(path);
		if (!sidecar)
			throw new ForklineError(
				'bad-document',
				`generation ${generation} cannot be restored: ${fault ?? 'its sidecar is gone'}`,
				`its text is at ${path}`,
			);
		const {task, generation: _, ...facts} = sidecar;
		const composition = {text: readDocument(path), sidecar: facts, outputs: new Map()};
		return storeForTask(
			project,
			{task: document.task},
			{cwd: document.handoff?.cwd ?? project.root},
			composition,
			dirname(path),
		);
	});
}
