import type {Command} from 'commander';
import {editDocument} from '../../features/fork/edit.js';
import {checkOpenable, openHandoff} from '../../features/fork/open.js';
import {draftDocument, startScribe} from '../../features/fork/scribe.js';
import {matchMessage, retryMessage} from '../../features/messages/send.js';
import {matchHandoff, readHandoff} from '../../model/find.js';
import {documentExists, firstLineDelivered} from '../../model/handoffs/handoff.js';
import {readTransfer} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {splitAddress} from '../../store/machines.js';
import {openProject, type Project} from '../../store/project.js';
import {shellSender} from '../../tracker/who-is-calling.js';
import {finishSending} from '../shared/message-result.js';
import {type WaitOptions, withWait} from '../shared/options.js';
import {lendTerminal} from '../shared/terminal.js';
import {finishDelivery} from './delivery.js';

type Options = WaitOptions & {edit?: boolean; open: boolean; model: boolean};

async function retryTrip(project: Project, handoff: string, options: Options, machine?: string): Promise<void> {
	const {retryAcross} = await import('../../api/carry/open-across.js');
	const {finishTrip} = await import('./across.js');
	const place = {project, folder: process.cwd()};
	const {open, edit, model} = options;
	return finishTrip(place, await retryAcross(place, {handoff, machine, open, edit, noModel: !model}), options);
}

async function retry(query: string, options: Options): Promise<void> {
	const project = openProject();
	const {machine, name} = splitAddress(project, query);
	if (machine || readTransfer(project, name)) return retryTrip(project, name, options, machine?.name);
	// A handoff's name may begin like a message's id, and then the handoff is meant.
	const message = matchHandoff(readJournal(project), query) ? undefined : matchMessage(project, query);
	if (message) return finishSending(project, await retryMessage(project, message.id, shellSender(project)), options);

	const handoff = readHandoff(project, query);
	const {id, sent, origin} = handoff;
	const isElsewhere = sent !== undefined && handoff.receivers.length === 0;
	if (isElsewhere && firstLineDelivered(handoff) && !readTransfer(project, id))
		return finishDelivery(project, id, undefined, {});
	if (readTransfer(project, id) || isElsewhere || (origin && !origin.past)) return retryTrip(project, id, options);
	// A document that was written and is gone is restored, not written again.
	if (handoff.generation !== undefined) checkOpenable(handoff);
	if (!options.model && !documentExists(handoff)) await draftDocument(project, id);
	if (options.edit) await editDocument(project, id, lendTerminal);
	if (!documentExists(handoff)) {
		await startScribe(project, id, options.open);
		return finishDelivery(project, id, options.open ? 'any' : undefined, options);
	}
	const receiver = options.open ? await openHandoff(project, id, {again: false}) : undefined;
	return finishDelivery(project, id, receiver?.id, options);
}

export function define(command: Command): void {
	command
		.description('go on with a fork, with no second receiver; or send a failed message again')
		.argument('<handoff-or-message>')
		.option('--edit', 'write or change the document in your editor')
		.option('--no-model', 'draft the document from the transcript and git alone')
		.option('--no-open', 'stop once the document exists');
	withWait(command).action(retry);
}
