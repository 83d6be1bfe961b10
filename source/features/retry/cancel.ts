import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {matchHandoff, readAddress} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {argument, call, operation} from '../../operation.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';
import {type HandoffView, messageView} from '../../tracker/views.js';
import {stopScribe} from '../fork/steps.js';
import {nameHandoff} from '../handoffs/text.js';
import {matchMessage, withdrawMessage} from '../messages/queue.js';
import type {SentMessage} from '../messages/send.js';
import {settleIfRemote} from './remote-message.js';

type Cancelled = {message: SentMessage} | {handoff: HandoffView; machine?: string};

export const cancel = operation({
	name: 'cancel',
	summary: 'stop a running scribe, or withdraw a queued message',
	input: z.object({target: argument('<handoff-or-message>', undefined, {names: 'handoff'})}),
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	async run(context, {target}): Promise<Cancelled> {
		const {project} = context;
		refuseIfShutOut(project);
		const remote = await settleIfRemote(context, target, 'withdraw');
		if (remote) return {message: remote};
		const {machine, name} = readAddress(project, target);
		if (machine) return {...(await call(context, machine, stopScribe, {handoff: name})), machine: machine.name};
		const handoff = matchHandoff(readJournal(project), name);
		const message = matchMessage(project, name);
		if (handoff && message)
			throw new ForklineError(
				'ambiguous',
				`"${name}" fits handoff ${handoff.id} and message ${message.id}`,
				'use one of those ids',
			);
		if (message) return {message: messageView(await withdrawMessage(project, message.id))};
		if (handoff) return stopScribe.run(context, {handoff: handoff.id});
		const cause = `this project has no handoff or message "${name}"`;
		throw new ForklineError(
			'not-found',
			cause,
			hint`see ${step('handoffs', {'--machine': false})} and ${step('messages')}`,
		);
	},
	text: output =>
		'message' in output
			? `Withdrew message ${output.message.id}`
			: nameHandoff('Stopped the scribe of', output.handoff),
});
