import {dirname} from 'node:path';
import * as z from 'zod/mini';
import {copyPath, keptGenerations, placeCopy} from '../../documents/generations.js';
import {readDocument} from '../../documents/parse/read.js';
import {readSidecar, sidecarPath} from '../../documents/sidecar.js';
import {ForklineError} from '../../errors.js';
import {keptHandoffs} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, readJournal} from '../../model/journal.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import type {HandoffView} from '../../tracker/views.js';
import {
	documentFields,
	documentQuery,
	findingsSchema,
	generationField,
	handoffsSchema,
	viewHandoffs,
} from './fields.js';
import {type DocumentRef, findDocument} from './find-document.js';
import {findGenerationPath} from './history.js';
import {storeForTask} from './store.js';
import {nameHandoffs} from './text.js';
import {describeWritten, writtenLines} from './write.js';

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

type Restored = {handoffs: HandoffView[]} | Awaited<ReturnType<typeof describeWritten>>;

export const restore = operation({
	name: 'handoff restore',
	summary: 'bring back deleted documents; with no name, all of them',
	input: z.object({
		...documentFields(),
		generation: generationField('--generation <n>', 'make this earlier generation the newest'),
	}),
	output: () =>
		z.union([
			handoffsSchema(),
			z.object({
				handoff: safe.handoff,
				generation: safe.amount,
				redactions: safe.amount,
				downgraded: safe.list(z.object({claim: z.string(), reason: z.string()})),
				findings: findingsSchema(),
				continue: safe.line,
			}),
		]),
	effect: 'writes',
	offeredTo: ['shell', 'screen', 'remote'],
	async run(context, input): Promise<Restored> {
		const {project, folder} = context;
		const {document: named, task, generation} = input;
		if ([named, task, generation].every(given => given === undefined))
			return viewHandoffs(project, await restoreFiles(project, keptHandoffs(readJournal(project))));
		const document = findDocument(project, documentQuery(folder, input));
		if (!document.handoff?.stored)
			throw new ForklineError(
				'not-stored',
				`Forkline did not write ${document.path}, so it has no copy`,
				'restore it from git or a backup',
			);
		if (generation === undefined) return viewHandoffs(project, await restoreFiles(project, [document.handoff]));
		return describeWritten(context, await restoreGeneration(project, document, generation));
	},
	text: output =>
		'handoffs' in output ? nameHandoffs('Restored', output.handoffs, 'Nothing is missing.') : writtenLines(output),
});
