import type {Command} from 'commander';
import {ForklineError} from '../../errors.js';
import {cancelScribe} from '../../features/fork/scribe.js';
import {matchMessage, withdrawMessage} from '../../features/messages/send.js';
import {matchHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {openProject} from '../../store/project.js';
import {handoffView, messageView} from '../../tracker/views.js';
import {addressed} from '../shared/asker.js';
import {print} from '../shared/output.js';

async function cancel(query: string): Promise<void> {
	const project = openProject();
	const handoff = matchHandoff(readJournal(project), query);
	const message = matchMessage(project, query);
	if (handoff && message) {
		throw new ForklineError(
			'ambiguous',
			`"${query}" fits handoff ${handoff.id} and message ${message.id}`,
			'use one of those ids',
		);
	}
	if (message)
		return print({message: messageView(await withdrawMessage(project, message.id))}, `Withdrew message ${message.id}`);
	if (!handoff) {
		throw new ForklineError(
			'not-found',
			`this project has no handoff or message "${query}"`,
			'see `forkline handoffs` and `forkline messages`',
		);
	}
	const cancelled = await cancelScribe(project, handoff.id);
	return print(
		{handoff: handoffView(project, readJournal(project), cancelled)},
		`Stopped the scribe of ${addressed(handoff.task)} (${handoff.id})`,
	);
}

export function define(command: Command): void {
	command
		.description('stop a running scribe, or withdraw a queued message')
		.argument('<handoff-or-message>')
		.action(cancel);
}
