import {readDocument} from '../../documents/parse/read.js';
import {readSidecar, sidecarPath} from '../../documents/sidecar.js';
import {recordedEvidence} from '../../documents/write/evidence.js';
import {copyPath, keptGenerations, placeCopy} from '../../documents/write/generations.js';
import {ForklineError} from '../../errors.js';
import {firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {listLineage} from '../../model/handoffs/tasks.js';
import {changeJournal, readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import type {DocumentRef} from './find-document.js';
import {storeForTask} from './write.js';

/** The kept generations of a subject's task, oldest first. */
export function listGenerations(project: Project, {handoff}: DocumentRef) {
	const generations = (handoff ? listLineage(readJournal(project), handoff) : []).flatMap(each =>
		keptGenerations(project, each).map(generation => {
			const copy = copyPath(project, each, generation);
			const {sidecar} = readSidecar(copy);
			const current = generation === each.generation;
			return {
				generation,
				handoff: each.id,
				path: current && tryStat(each.path) ? each.path : copy,
				writtenAt: sidecar ? Date.parse(sidecar.writtenAt) : null,
				author: sidecar?.author ?? null,
				delivered: current && firstLineDelivered(each),
			};
		}),
	);
	return generations.sort((one, other) => one.generation - other.generation);
}

export function generationPath(project: Project, subject: DocumentRef, generation: number): string {
	const found = listGenerations(project, subject).find(each => each.generation === generation);
	if (found) return found.path;
	throw new ForklineError(
		'not-found',
		`generation ${generation} of "${subject.task}" is not kept`,
		'see `forkline handoff history`',
	);
}

/** Puts back the files of these handoffs that are gone, and a sidecar that is damaged. It overwrites no document. */
export function restoreFiles(project: Project, handoffs: readonly Handoff[]): Promise<Handoff[]> {
	return changeJournal(project, () =>
		handoffs.filter(handoff => {
			const generation = keptGenerations(project, handoff).at(-1);
			const damaged = readSidecar(handoff.path).fault ? sidecarPath(handoff.path) : undefined;
			const wanted = (path: string) =>
				path === damaged || (path === handoff.path ? !tryStat(path)?.size : !tryStat(path));
			return (
				generation !== undefined &&
				placeCopy(project, copyPath(project, handoff, generation), handoff, wanted).length > 0
			);
		}),
	);
}

/** An old generation comes back as the next one, with the time and the facts that it had. */
export function restoreGeneration(project: Project, subject: DocumentRef, generation: number) {
	return changeJournal(project, () => {
		const path = generationPath(project, subject, generation);
		const {sidecar, fault} = readSidecar(path);
		if (!sidecar)
			throw new ForklineError(
				'bad-document',
				`generation ${generation} cannot be restored: ${fault ?? 'its sidecar is gone'}`,
				`its text is at ${path}`,
			);
		const {task, generation: _, ...facts} = sidecar;
		const outputs = new Map(
			recordedEvidence(path).map((evidence, index) => [sidecar.checks[index]?.evidence ?? '', evidence.output() ?? '']),
		);
		return storeForTask(
			project,
			{task: subject.task},
			{cwd: subject.handoff?.cwd ?? project.root},
			{text: readDocument(path), sidecar: facts, outputs},
		);
	});
}
