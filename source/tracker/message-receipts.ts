import {readJournal} from '../model/journal.js';
import {messageMark} from '../model/messages/envelope.js';
import {changeMessages, readMessages, recordMessages} from '../model/messages/log.js';
import {type Message, type MessageFact, queuedMessages} from '../model/messages/message.js';
import {getSession} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {judgeSighting, undoesSetback} from './judge-sighting.js';

async function findOutcome(project: Project, message: Message): Promise<MessageFact | undefined> {
	const {id, to, sighting} = message;
	const session = getSession(readJournal(project), to);
	if (!session || !sighting) return undefined;
	// A block from before it was handed over is another message's.
	const since = Math.max(sighting.since, message.claimedAt ?? 0);
	const judged = await judgeSighting(project, session, {...sighting, since}, text =>
		text.includes(messageMark(message)),
	);
	if (!judged || (message.state !== 'queued' && !undoesSetback(judged))) return undefined;
	if (judged.kind === 'delivered') return {type: 'message.delivered', message: id, to};
	if (judged.kind === 'hook-only') return {type: 'message.presumed', message: id, to};
	return {type: 'message.failed', message: id, reason: judged.reason, isKept: judged.isKept};
}

/** Settles the messages that a hook has seen, as far as their conversations show what became of them. */
export async function confirmMessages(project: Project, messages = queuedMessages(readMessages(project))) {
	const outcomes: {judged: Message; fact: MessageFact}[] = [];
	for (const judged of messages) {
		const fact = await findOutcome(project, judged);
		if (fact) outcomes.push({judged, fact});
	}
	if (outcomes.length === 0) return;
	await changeMessages(project, state => {
		const standing = outcomes.filter(({judged}) => {
			const present = state.messages[judged.id];
			return present?.state === judged.state && present.sighting?.at === judged.sighting?.at;
		});
		recordMessages(project, ...standing.map(({fact}) => fact));
	});
}
