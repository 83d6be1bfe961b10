import type {Command} from 'commander';
import {findHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {listLineHandoffs} from '../../model/line-of-work.js';
import {openProject} from '../../store/project.js';
import {clock} from '../../text/time.js';
import {handoffView} from '../../tracker/views.js';
import {addressed} from '../shared/asker.js';
import {print} from '../shared/output.js';
import {table} from '../shared/table.js';

function line(query: string) {
	const project = openProject();
	const journal = readJournal(project);
	const line = listLineHandoffs(journal, findHandoff(journal, query));
	const handoffs = line.filter(({pruned}) => !pruned).map(handoff => handoffView(project, journal, handoff));
	const rows = line.map(({task, id, createdAt, pruned, path}) => [
		addressed(task),
		id,
		clock(createdAt, Date.now()),
		pruned ? 'pruned' : path,
	]);
	return print({handoffs}, () => table(rows));
}

export function define(command: Command): void {
	command
		.description('list a handoff and those before it on its line of work, oldest first')
		.argument('<handoff>')
		.action(line);
}
