import {isPromptOf, nextBatch} from '../../model/messages/envelope.js';
import {lowerFlag} from '../../model/messages/inbox.js';
import {type Message, queuedFor} from '../../model/messages/message.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/message-log.js';
import type {PromptPosition} from '../../model/sighting.js';
import type {Project} from '../../store/project.js';

/** The line that a prompt is, if one is on its way. */
export const findLineIds = (project: Project, run: string, prompt: string) =>
	queuedFor(readMessages(project), run)
		.filter(each => each.claimedAt !== undefined && !each.sighting && isPromptOf(each, prompt))
		.map(({id}) => id);

/** Records that a hook has seen messages, and returns them. Only one that was handed to this run, or left in the agent's queue, can arrive in it. */
export function recordSeenMessages(
	project: Project,
	to: string,
	place: PromptPosition,
	ids: string[],
): Promise<Message[]> {
	return changeMessages(project, ({messages}) => {
		const seen = [...new Set(ids)]
			.flatMap(id => messages[id] ?? [])
			.filter(message => message.run === place.run || (message.enqueuedIn && message.to === to))
			.filter(message => message.wasClaimed && message.state !== 'delivered');
		recordMessages(project, ...seen.map(({id}) => ({type: 'message.seen', message: id, to, place}) as const));
		return seen;
	});
}

/** Claims the next messages for a hook that hands them over itself, and so has seen them too. */
export function takeBatch(project: Project, to: string, place: PromptPosition): Promise<Message[]> {
	return changeMessages(project, state => {
		const batch = nextBatch(queuedFor(state, place.run).filter(({claimedAt}) => claimedAt === undefined));
		for (const {id: message} of batch) {
			recordMessages(project, {type: 'message.claimed', message}, {type: 'message.seen', message, to, place});
		}
		if (batch.length === 0) lowerFlag(project.store, place.run);
		return batch;
	});
}
