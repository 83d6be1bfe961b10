import type {Command} from 'commander';
import {findSubject} from '../../features/handoffs/find-document.js';
import {historyOf} from '../../features/handoffs/restore.js';
import {openProject} from '../../store/project.js';
import {clock} from '../../text/time.js';
import {print} from '../shared/output.js';
import {table} from '../shared/table.js';
import {type SubjectOptions, wantedBy, withSubject} from './document-argument.js';

export function define(command: Command): void {
	withSubject(command)
		.description("list a task's kept generations")
		.action((query: string | undefined, options: SubjectOptions) => {
			const project = openProject();
			const subject = findSubject(project, wantedBy(query, options));
			const generations = historyOf(project, subject);
			const rows = generations.map(({generation, writtenAt, delivered, path}) => [
				`generation ${generation}`,
				writtenAt ? clock(writtenAt, Date.now()) : '',
				delivered ? 'delivered' : '',
				path,
			]);
			return print({task: subject.task, generations}, () =>
				table(rows, 'Forkline did not write this document, so it has no history.'),
			);
		});
}
