import {join} from 'node:path';
import {defineLog} from '../../store/log.js';
import {exclusively, type Project} from '../../store/project.js';
import {isWithin, minute} from '../../text/time.js';
import {applyMessageFact, type Message, type MessageFact, type Messages, messageFacts, queuedFor} from './message.js';

export const messageLog = defineLog<MessageFact, Messages>({
	facts: messageFacts,
	empty: () => ({messages: {}, queued: []}),
	apply: applyMessageFact,
});

export const messageLogPath = (project: Project) => join(project.store, 'messages.jsonl');

export const readMessages = (project: Project) => messageLog.read(messageLogPath(project)).state;

export function recordMessages(project: Project, ...facts: MessageFact[]): void {
	if (facts.length > 0) messageLog.append(messageLogPath(project), facts);
}

export const changeMessages = <T>(project: Project, step: (state: Messages) => T) =>
	exclusively(project, 'messages', () => step(readMessages(project)));

/** A message that the hook has just seen may have reached the model. Its conversation settles that. */
const isBeingConfirmed = ({sighting}: Message) => sighting !== undefined && isWithin(minute, sighting.at, Date.now());

export function failQueued(project: Project, run: string): Promise<void> {
	const explain = ({enqueuedIn}: Message) =>
		enqueuedIn
			? "the session ended with it in the agent's queue, so it arrives if the session is resumed"
			: 'the session ended before it was delivered';
	return changeMessages(project, state => {
		const lost = queuedFor(state, run).filter(message => !isBeingConfirmed(message));
		recordMessages(
			project,
			...lost.map(each => ({type: 'message.failed', message: each.id, reason: explain(each)}) as const),
		);
	});
}
