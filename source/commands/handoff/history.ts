import type {Command} from 'commander';
import {historyOf} from '../../actions/restore.js';
import {findSubject} from '../../actions/subject.js';
import {openProject} from '../../store/project.js';
import {clock} from '../../text/time.js';
import {print} from '../output.js';
import {table} from '../table.js';
import {type SubjectOptions, wantedBy, withSubject} from './subject.js';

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
