import * as z from 'zod/mini';
import {matchHandoff, readHandoff} from '../../model/find.js';
import {documentExists, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {readTransfer} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {argument, field, type Origin, operation, toggle, waitFields} from '../../operation.js';
import {splitAddress} from '../../store/machines.js';
import {findSender} from '../../tracker/who-is-calling.js';
import {finishFork} from '../fork/finish.js';
import type {Started} from '../fork/input.js';
import {checkOpenable} from '../fork/receiver.js';
import {draftDocument, startScribe} from '../fork/scribe.js';
import {retryAcross} from '../fork/transfer/start.js';
import {matchMessage, retryMessage} from '../messages/queue.js';
import {awaitIfAsked, readWait, type SentMessage, sentLine} from '../messages/send.js';
import {settleIfRemote} from './remote-message.js';

const retryInput = z.object({
	target: argument('<handoff-or-message>', undefined, {names: 'handoff'}),
	edit: toggle('--edit', 'write or change the document in your editor'),
	noModel: toggle('--no-model', 'draft the document from the transcript and git alone'),
	open: field(z.boolean(), {syntax: '--no-open', help: 'stop once the document exists'}),
	...waitFields(),
});

type Retry = z.infer<typeof retryInput>;

async function retryTransfer(origin: Origin, handoff: string, {open, edit, noModel}: Retry, machine?: string) {
	return retryAcross(origin, {handoff, machine, open, edit, noModel});
}

async function retryHandoff(origin: Origin, handoff: Handoff, input: Retry): Promise<Started> {
	const {project} = origin;
	const {id, task, sent} = handoff;
	const {open, edit, noModel} = input;
	const isElsewhere = sent !== undefined && handoff.receivers.length === 0;
	if (isElsewhere && firstLineDelivered(handoff) && !readTransfer(project, id)) return {id, task};
	if (readTransfer(project, id) || isElsewhere || (handoff.origin && !handoff.origin.past))
		return retryTransfer(origin, id, input);
	// A document that was written and is gone is restored, not written again.
	if (handoff.generation !== undefined) checkOpenable(handoff);
	if (noModel && !documentExists(handoff)) await draftDocument(project, id);
	if (edit) return {id, task, next: 'edit'};
	if (documentExists(handoff)) return {id, task, next: open ? 'open' : undefined};
	await startScribe(project, id, open);
	return {id, task, receiver: open ? 'any' : undefined};
}

export const retry = operation({
	name: 'retry',
	summary: 'go on with a fork, with no second receiver; or send a failed message again',
	input: retryInput,
	effect: 'starts',
	offeredTo: ['shell', 'screen'],
	async run(context, input): Promise<Started | {message: SentMessage}> {
		const {project} = context;
		const remote = await settleIfRemote(context, input.target, 'retry', readWait(input));
		if (remote) return {message: remote};
		const {machine, name} = splitAddress(project, input.target);
		if (machine || readTransfer(project, name)) return retryTransfer(context, name, input, machine?.name);
		// A handoff's name may begin like a message's id, and then the handoff is meant.
		const message = matchHandoff(readJournal(project), name) ? undefined : matchMessage(project, name);
		if (!message) return retryHandoff(context, readHandoff(project, name), input);
		return {message: await awaitIfAsked(project, await retryMessage(project, message.id, findSender(context)), input)};
	},
	async shell(shell) {
		const output = await shell.run();
		await ('message' in output
			? shell.print(output, () => sentLine(output.message))
			: finishFork(shell, output, shell.input));
	},
});
