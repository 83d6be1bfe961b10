import type {Command} from 'commander';
import {ForklineError} from '../../errors.js';
import {findDocument} from '../../features/handoffs/find-document.js';
import {restoreFiles, restoreGeneration} from '../../features/handoffs/restore.js';
import {keptHandoffs} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {openProject, type Project} from '../../store/project.js';
import {printHandoffs} from '../shared/results.js';
import {type DocumentOptions, documentQuery, parseGeneration, withDocumentArgument} from './document-argument.js';
import {printWritten} from './write.js';

type Options = DocumentOptions & {generation?: number};

async function restoreHandoffs(project: Project, handoffs: Handoff[]): Promise<void> {
	await printHandoffs(project, await restoreFiles(project, handoffs), 'Restored', 'Nothing is missing.');
}

async function restore(query: string | undefined, options: Options): Promise<void> {
	const project = openProject();
	const namesNothing = query === undefined && options.task === undefined && options.generation === undefined;
	if (namesNothing) return restoreHandoffs(project, keptHandoffs(readJournal(project)));
	const document = findDocument(project, documentQuery(query, options));
	if (!document.handoff?.stored) {
		throw new ForklineError(
			'not-stored',
			`Forkline did not write ${document.path}, so it has no copy`,
			'restore it from git or a backup',
		);
	}
	if (options.generation === undefined) return restoreHandoffs(project, [document.handoff]);
	return printWritten(project, await restoreGeneration(project, document, options.generation));
}

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('bring back deleted documents; with no name, all of them')
		.option('--generation <n>', 'make this earlier generation the newest', parseGeneration)
		.action(restore);
}
