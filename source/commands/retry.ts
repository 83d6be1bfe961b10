import type {Command} from 'commander';
import {editDocument} from '../actions/edit.js';
import {openHandoff} from '../actions/open.js';
import {draftDocument, startScribe} from '../actions/scribe.js';
import {documentExists} from '../handoffs/handoff.js';
import {openProject} from '../store/project.js';
import {findHandoff} from '../tracker/find.js';
import {readJournal} from '../tracker/journal.js';
import {finishDelivery} from './delivery.js';
import {type WaitOptions, withWait} from './options.js';
import {handOver} from './terminal.js';

async function retry(
	query: string,
	options: WaitOptions & {edit?: boolean; open: boolean; model: boolean},
): Promise<void> {
	const project = openProject();
	const handoff = findHandoff(readJournal(project), query);
	const {id} = handoff;
	if (!options.model && !documentExists(handoff)) await draftDocument(project, id);
	if (options.edit) await editDocument(project, id, handOver);
	if (!documentExists(handoff)) {
		await startScribe(project, id, options.open);
		return finishDelivery(project, id, options.open ? 'any' : undefined, options);
	}
	const receiver = options.open ? await openHandoff(project, id, {again: false}) : undefined;
	return finishDelivery(project, id, receiver?.id, options);
}

export function define(command: Command): void {
	command
		.description('go on with a fork from where it stopped; never adds a second receiver')
		.argument('<handoff>')
		.option('--edit', 'write or change the document in your editor')
		.option('--no-model', 'draft the document from the transcript and git alone')
		.option('--no-open', 'stop once the document exists');
	withWait(command).action(retry);
}
