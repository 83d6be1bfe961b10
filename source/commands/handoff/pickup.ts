import type {Command} from 'commander';
import {finishPickup, pickUp, pickupLines} from '../../features/handoffs/pickup.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';
import {printHandoffs} from '../shared/results.js';
import {type DocumentOptions, documentQuery, withDocumentArgument} from './document-argument.js';

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('print what is needed to go on from a handoff')
		.option('--done', 'archive it, now that you have acted on it')
		.action(async (query: string | undefined, options: DocumentOptions & {done?: boolean}) => {
			const project = openProject();
			if (options.done)
				return printHandoffs(project, await finishPickup(project, documentQuery(query, options)), 'Archived');
			const pickup = await pickUp(project, documentQuery(query, options));
			return print(pickup, () => pickupLines(pickup));
		});
}
