import {lowerFlag} from '../../model/messages/inbox.js';
import {changeMessages, readMessages, recordMessages} from '../../model/messages/log.js';
import {type Message, queuedFor} from '../../model/messages/message.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import type {Project} from '../../store/project.js';

/** Records that messages have arrived, and returns them. Only one that was handed to this run can arrive in it. */
export function receiveMessages(project: Project, {run, session}: RunStatus, ids: string[]): Promise<Message[]> {
	return changeMessages(project, ({messages}) => {
		const arrived = [...new Set(ids)]
			.flatMap(id => messages[id] ?? [])
			.filter(message => message.run === run && message.wasClaimed && message.state !== 'delivered');
		recordMessages(project, ...arrived.map(({id}) => ({type: 'message.delivered', message: id, to: session}) as const));
		if (queuedFor(readMessages(project), run).length === 0) lowerFlag(project.store, run);
		return arrived;
	});
}
