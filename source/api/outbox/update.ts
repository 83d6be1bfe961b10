// Asks other machines what has come of the messages that were sent to them.
import {explain} from '../../errors.js';
import {findOutgoing, type Outgoing, readOutbox} from '../../model/messages/outbox.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {isAlive} from '../../system/process.js';
import type {FarApi} from '../ssh/far-api.js';
import {addressError} from '../ssh/hints.js';
import {askPromptly} from '../ssh/promptly.js';
import {type FarMessageView, listOutgoing, neverArrived, recordStanding, standingFrom} from './message-view.js';

const isBeingSent = ({process}: Outgoing) => process !== undefined && isAlive(process);

const isUnsettled = ({standing}: Outgoing) => standing === undefined || standing.state === 'queued';

const listUndelivered = (project: Project, machine: string) =>
	readOutbox(project).filter(each => each.machine === machine && each.standing?.state !== 'delivered');

async function askAndRecord(project: Project, api: FarApi, session?: string) {
	const asked = listUndelivered(project, api.machine.id).filter(each => !isBeingSent(each));
	const reply = await api.call('readMessages', {ids: asked.map(({id}) => id), session});
	// One that was tried again meanwhile has a later answer than this.
	for (const message of asked.filter(each => each === findOutgoing(project, each.id))) {
		const told = reply.messages.find(({id}) => id === message.id);
		if (told ? told.state === message.standing?.state : !isUnsettled(message)) continue;
		const reason = `${api.machine.name} ${message.standing ? 'no longer has it' : 'has not received it'}`;
		attempt(() => recordStanding(project, message.id, told ? standingFrom(told) : neverArrived(reason)));
	}
	return reply;
}

/** All that was sent from here. Only a machine that has a message still to settle is asked. */
export async function updateOutbox(project: Project): Promise<{messages: FarMessageView[]; problems: string[]}> {
	const waiting = readMachines(project).filter(({id}) => listUndelivered(project, id).some(isUnsettled));
	const results = await Promise.allSettled(
		waiting.map(machine => askPromptly(machine, api => askAndRecord(project, api))),
	);
	const problems = results.flatMap(result => (result.status === 'rejected' ? [explain(result.reason).message] : []));
	return {messages: listOutgoing(project), problems};
}

/** A far session's messages, whoever sent them, with those from here that have not reached it. */
export async function readSessionMessages(project: Project, api: FarApi, session: string): Promise<FarMessageView[]> {
	const machine = api.machine.name;
	await api.connect();
	const {messages, addressees} = await askAndRecord(project, api, session).catch(error => {
		throw addressError(error, machine);
	});
	const isTheirs = ({to}: {to: string}) => to === session || addressees.includes(to);
	const there = messages.filter(isTheirs).map(message => ({...message, machine}));
	const missing = listOutgoing(project).filter(
		each => each.machine === machine && isTheirs(each) && !messages.some(({id}) => id === each.id),
	);
	return [...there, ...missing];
}
