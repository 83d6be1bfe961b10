// A courier is the process that hands a run's messages to its agent: one of the agent's hooks, or a worker.
import {getAgent} from '../agents/registry.js';
import {ring} from '../model/messages/inbox.js';
import {changeMessages, recordMessages} from '../model/messages/log.js';
import {queuedFor} from '../model/messages/message.js';
import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';

export function callCourier(project: Project, _session: Session, run: string): void {
	ring(project.store, run);
}

/** For an idle session whose messages still wait. */
export async function callCourierAgain(project: Project, session: Session, run: string): Promise<void> {
	const {takesMessagesAtTurnEnd, title} = getAgent(session.agent);
	if (!takesMessagesAtTurnEnd) return callCourier(project, session, run);
	const reason = `the turn ended without it, and an idle ${title} cannot be woken`;
	await changeMessages(project, state => {
		const missed = queuedFor(state, run).filter(({sighting}) => !sighting);
		recordMessages(project, ...missed.map(({id}) => ({type: 'message.failed', message: id, reason}) as const));
	});
}
