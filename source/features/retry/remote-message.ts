// `retry` and `cancel` take a handoff or a message. This settles a message of another machine, if that is what is named.

import {step} from '../../hints.js';
import {match, matchHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {call, type Origin} from '../../operation.js';
import {findMachine, type Machine, splitAddress} from '../../store/machines.js';
import {findSender} from '../../tracker/who-is-calling.js';
import {listOutgoing, settleOnMachine} from '../messages/outbox.js';
import {matchMessage} from '../messages/queue.js';
import {identify} from '../messages/remote.js';

const messageKind = {
	noun: 'message',
	listing: step('messages'),
	getName: ({id}: {id: string}) => id,
	isPutAway: ({state}: {state: string}) => state === 'delivered',
};

/** What this machine has of its own comes first. One that was sent from here goes by its bare id too. */
async function findRemoteMessage(origin: Origin, query: string): Promise<{machine: Machine; id: string} | undefined> {
	const {project} = origin;
	const {machine, name} = splitAddress(project, query);
	const outgoing = listOutgoing(project);
	if (!machine) {
		if (outgoing.length === 0 || matchHandoff(readJournal(project), query) || matchMessage(project, query)) return;
		const found = match(outgoing, query, messageKind);
		return found && {machine: findMachine(project, found.machine), id: found.id};
	}
	if (outgoing.some(each => each.machine === machine.name && each.id === name)) return {machine, id: name};
	// Only that machine can tell its messages from its handoffs.
	const found = await call(origin, machine, identify, {query: name});
	return found ? {machine, id: found.id} : undefined;
}

export async function settleIfRemote(origin: Origin, query: string, intent: 'retry' | 'withdraw', wait?: number) {
	const {project, remotes} = origin;
	const found = await findRemoteMessage(origin, query);
	return (
		found &&
		settleOnMachine({project, remotes, machine: found.machine}, {id: found.id, intent, by: findSender(origin), wait})
	);
}
