import * as z from 'zod/mini';
import {copyPath, keptGenerations} from '../../documents/generations.js';
import {readSidecar} from '../../documents/sidecar.js';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {findHandoff} from '../../model/find.js';
import {firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {listLineage} from '../../model/handoffs/tasks.js';
import {readJournal} from '../../model/journal.js';
import {listLineHandoffs} from '../../model/line-of-work.js';
import {handoffField, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {table} from '../../text/table.js';
import {clock} from '../../text/time.js';
import {documentFields, documentQuery, handoffsSchema, viewHandoffs} from './fields.js';
import {type DocumentRef, findDocument} from './find-document.js';

function describeGeneration(project: Project, handoff: Handoff, generation: number) {
	const copy = copyPath(project, handoff, generation);
	const {sidecar} = readSidecar(copy);
	const isCurrent = generation === handoff.generation;
	return {
		generation,
		handoff: handoff.id,
		path: isCurrent && tryStat(handoff.path) ? handoff.path : copy,
		writtenAt: sidecar ? Date.parse(sidecar.writtenAt) : null,
		author: (sidecar?.author ?? null) as string | null,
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
		hint`see ${step('handoff history')}`,
	);
}

export const history = operation({
	name: 'handoff history',
	summary: "list a task's kept generations",
	input: z.object(documentFields()),
	output: () =>
		z.object({
			task: safe.line,
			generations: safe.list(
				z.object({
					generation: safe.amount,
					handoff: safe.id,
					writtenAt: safe.orNull(safe.time),
					author: safe.orNull(safe.line),
					delivered: safe.flag,
					path: safe.line,
				}),
			),
		}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, input) {
		const document = findDocument(project, documentQuery(folder, input));
		return {task: document.task, generations: listGenerations(project, document)};
	},
	text({generations}) {
		const rows = generations.map(({generation, writtenAt, delivered, path}) => [
			`generation ${generation}`,
			writtenAt ? clock(writtenAt, Date.now()) : '',
			delivered ? 'delivered' : '',
			path,
		]);
		return table(rows, 'Forkline did not write this document, so it has no history.');
	},
});

export const lineOfWork = operation({
	name: 'handoff line',
	summary: 'list a handoff and those before it on its line of work, oldest first',
	input: z.object({handoff: handoffField()}),
	output: () => z.extend(handoffsSchema(), {pruned: safe.list(safe.id)}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project}, {handoff}) {
		const journal = readJournal(project);
		const line = listLineHandoffs(journal, findHandoff(journal, handoff));
		return {...viewHandoffs(project, line), pruned: line.flatMap(({id, pruned}) => (pruned ? id : []))};
	},
	json: ({handoffs, pruned}) => ({handoffs: handoffs.filter(({id}) => !pruned.includes(id))}),
	text: ({handoffs, pruned}, {address}) =>
		table(
			handoffs.map(({task, id, createdAt, path}) => [
				address(task),
				id,
				clock(createdAt, Date.now()),
				pruned.includes(id) ? 'pruned' : path,
			]),
		),
});
