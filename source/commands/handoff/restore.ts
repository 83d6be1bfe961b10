import type {Command} from 'commander';
import {ForklineError} from '../../errors.js';
import {findDocument} from '../../features/handoffs/find-document.js';
import {restoreFiles, restoreGeneration} from '../../features/handoffs/restore.js';
import {keptHandoffs} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {openProject} from '../../store/project.js';
import {printHandoffs} from '../shared/results.js';
import {type DocumentOptions, documentQuery, parseGeneration, withDocumentArgument} from './document-argument.js';
import {printWritten} from './write.js';

async function restore(query: string | undefined, options: DocumentOptions & {generation?: number}): Promise<void> {
	const project = openProject();
	const subject =
		(query ?? options.task ?? options.generation) === undefined
			? undefined
			: findDocument(project, documentQuery(query, options));
	if (subject && !subject.handoff?.stored) {
		throw new ForklineError(
			'not-stored',
			`Forkline did not write ${subject.path}, so it has no copy`,
			'restore it from git or a backup',
		);
	}
	if (subject && options.generation !== undefined)
		return printWritten(project, await restoreGeneration(project, subject, options.generation));
	const restored = await restoreFiles(
		project,
		subject?.handoff ? [subject.handoff] : keptHandoffs(readJournal(project)),
	);
	return printHandoffs(project, restored, 'Restored', 'Nothing is missing.');
}

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('bring back deleted documents; with no name, all of them')
		.option('--generation <n>', 'make this earlier generation the newest', parseGeneration)
		.action(restore);
}
