import type {Command} from 'commander';
import {openProject} from '../../store/project.js';
import {listHandoffs} from '../../tracker/lists.js';
import {refresh} from '../../tracker/refresh.js';
import type {HandoffView} from '../../tracker/views.js';
import {deliveryWords, handoffProgress} from '../../wording/states.js';
import {print} from '../shared/output.js';
import {table} from '../shared/table.js';

const row = (handoff: HandoffView) => [
	handoff.task,
	handoff.id,
	handoff.archived ? `${handoff.state}, archived` : handoff.state,
	handoff.documentExists ? 'document exists' : 'no document',
	deliveryWords(handoff),
	handoff.failure ?? (handoffProgress(handoff, Date.now()) || handoff.path),
];

export function define(command: Command): void {
	command
		.description('list handoffs, each with its two facts')
		.option('--all', 'include archived handoffs')
		.action(async ({all}: {all?: boolean}) => {
			const project = openProject();
			await refresh(project);
			const handoffs = listHandoffs(project).filter(handoff => all || !handoff.archived);
			await print({handoffs}, () => table(handoffs.map(row), 'No handoffs. Make one with `forkline fork <session>`.'));
		});
}
