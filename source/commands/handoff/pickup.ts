import type {Command} from 'commander';
import {finishPickup, pickUp, pickupLines} from '../../features/handoffs/pickup.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';
import {printHandoffs} from '../shared/results.js';
import {type SubjectOptions, wantedBy, withSubject} from './document-argument.js';

export function define(command: Command): void {
	withSubject(command)
		.description('print what is needed to go on from a handoff')
		.option('--done', 'archive it, now that you have acted on it')
		.action(async (query: string | undefined, options: SubjectOptions & {done?: boolean}) => {
			const project = openProject();
			if (options.done)
				return printHandoffs(project, await finishPickup(project, wantedBy(query, options)), 'Archived');
			const pickup = await pickUp(project, wantedBy(query, options));
			return print(pickup, () => pickupLines(pickup));
		});
}
