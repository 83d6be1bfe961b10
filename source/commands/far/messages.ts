import type {Command} from 'commander';
import {listOutgoing} from '../../api/outbox/message-view.js';
import {sendToMachine, settleOnMachine} from '../../api/outbox/send.js';
import {readSessionMessages} from '../../api/outbox/update.js';
import {withFarApi} from '../../api/ssh/far-api.js';
import {matchMessage} from '../../features/messages/send.js';
import {match, matchHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {findMachine, type Machine, splitAddress} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {shellSender} from '../../tracker/who-is-calling.js';
import {printMessages, printSent} from '../shared/message-text.js';
import {defaultTimeout, type WaitOptions} from '../shared/options.js';
import {print, remark} from '../shared/output.js';

function readWait(command: Command): number | undefined {
	const {wait, timeout = defaultTimeout} = command.opts<WaitOptions>();
	return wait ? timeout : undefined;
}

export async function sendFar(project: Project, machine: Machine, to: string, command: Command): Promise<void> {
	const request = {to, text: command.args[1] ?? '', from: shellSender(project), wait: readWait(command)};
	const {message, isRepeat} = await withFarApi(machine, api => sendToMachine(project, api, request));
	if (isRepeat)
		remark(`note: these are the words of message ${message.id}, which had no answer, so it is that message`);
	await printSent(message);
}

export async function listFarMessages(project: Project, machine: Machine, session: string): Promise<void> {
	await printMessages(await withFarApi(machine, api => readSessionMessages(project, api, session)));
}

const messageKind = {
	noun: 'message',
	listing: 'forkline messages',
	getName: ({id}: {id: string}) => id,
	isPutAway: ({state}: {state: string}) => state === 'delivered',
};

/** What this machine has of its own comes first. */
async function findFarMessage(project: Project, query: string): Promise<{machine: Machine; id: string} | undefined> {
	const {machine, name} = splitAddress(project, query);
	const outgoing = listOutgoing(project);
	if (!machine) {
		if (outgoing.length === 0 || matchHandoff(readJournal(project), query) || matchMessage(project, query)) return;
		const found = match(outgoing, query, messageKind);
		return found && {machine: findMachine(project, found.machine), id: found.id};
	}
	if (outgoing.some(each => each.machine === machine.name && each.id === name)) return {machine, id: name};
	// Only that machine can tell its messages from its handoffs.
	const found = await withFarApi(machine, api => api.call('matchMessage', {query: name}));
	return found ? {machine, id: found.id} : undefined;
}

/** What `retry` or `cancel` does, if it names a message of another machine. */
export async function findMessageAction(project: Project, command: Command) {
	const found = await findFarMessage(project, command.args[0] ?? '');
	if (!found) return undefined;
	const {machine, id} = found;
	const intent = command.name() === 'retry' ? 'retry' : 'withdraw';
	return async () => {
		const request = {id, intent, by: shellSender(project), wait: readWait(command)} as const;
		const message = await withFarApi(machine, api => settleOnMachine(project, api, request));
		await (intent === 'retry' ? printSent(message) : print({message}, `Withdrew message ${id}`));
	};
}
