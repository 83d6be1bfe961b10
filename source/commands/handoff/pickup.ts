import type {Command} from 'commander';
import {finishPickup, type Pickup, pickUp} from '../../features/handoffs/pickup.js';
import {openProject} from '../../store/project.js';
import {quoteForShell} from '../../text/template.js';
import {pickupLines} from '../../wording/pickup.js';
import {addressed} from '../shared/asker.js';
import {print} from '../shared/output.js';
import {printHandoffs} from '../shared/results.js';
import {type DocumentOptions, documentQuery, withDocumentArgument} from './document-argument.js';

const doneLine = (pickup: Pickup) =>
	`Once you have acted on it, run \`forkline handoff pickup --done ${addressed(pickup.handoff ?? quoteForShell(pickup.path))}\`.`;

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('print what is needed to go on from a handoff')
		.option('--done', 'archive it, now that you have acted on it')
		.action(async (query: string | undefined, options: DocumentOptions & {done?: boolean}) => {
			const project = openProject();
			const request = documentQuery(query, options);
			if (options.done) return printHandoffs(project, await finishPickup(project, request), 'Archived');
			const pickup = await pickUp(project, request);
			return print(pickup, () => [...pickupLines(pickup), doneLine(pickup)]);
		});
}
