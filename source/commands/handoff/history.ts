import type {Command} from 'commander';
import {findDocument} from '../../features/handoffs/find-document.js';
import {listGenerations} from '../../features/handoffs/restore.js';
import {openProject} from '../../store/project.js';
import {clock} from '../../text/time.js';
import {print} from '../shared/output.js';
import {table} from '../shared/table.js';
import {type DocumentOptions, documentQuery, withDocumentArgument} from './document-argument.js';

export function define(command: Command): void {
	withDocumentArgument(command)
		.description("list a task's kept generations")
		.action((query: string | undefined, options: DocumentOptions) => {
			const project = openProject();
			const document = findDocument(project, documentQuery(query, options));
			const generations = listGenerations(project, document);
			const rows = generations.map(({generation, writtenAt, delivered, path}) => [
				`generation ${generation}`,
				writtenAt ? clock(writtenAt, Date.now()) : '',
				delivered ? 'delivered' : '',
				path,
			]);
			return print({task: document.task, generations}, () =>
				table(rows, 'Forkline did not write this document, so it has no history.'),
			);
		});
}
