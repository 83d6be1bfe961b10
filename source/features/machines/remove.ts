import * as z from 'zod/mini';
import {listTransfers} from '../../model/handoffs/transfer.js';
import {argument, operation} from '../../operation.js';
import {releaseConnection} from '../../remote/shared-connection.js';
import {changeMachines, findMachine, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {listOutgoing} from '../messages/outbox.js';
import {forgetLastKnown} from '../overview/last-known.js';

/** What has no receipt from that machine, and can get none once it is removed. */
function listUnsettled(project: Project, machine: string): string[] {
	const transfers = listTransfers(project).filter(({from, to, isOver}) => !isOver && [from, to].includes(machine));
	const messages = listOutgoing(project).filter(
		each => each.machine === machine && each.state !== 'delivered' && each.reason !== 'withdrawn',
	);
	return [...transfers.map(({id, task = id}) => `handoff ${task} (${id})`), ...messages.map(({id}) => `message ${id}`)];
}

export const removeMachine = operation({
	name: 'machine remove',
	summary: 'forget a machine; nothing there is changed',
	input: z.object({
		name: argument('<name>', undefined, {complete: project => readMachines(project).map(({name}) => name)}),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	async run({project, remark}, {name}) {
		const machine = findMachine(project, name);
		const unsettled = listUnsettled(project, name);
		await changeMachines(project, machines => machines.filter(each => each.name !== name));
		forgetLastKnown(project, machine);
		await releaseConnection(machine.destination);
		if (unsettled.length > 0)
			remark(`warning: no receipt has come for ${unsettled.join(', ')}; to go on with that, add ${name} again`);
		return {machines: readMachines(project)};
	},
	text: (_, {input}) => `Removed ${input.name}. Its sessions run on, and nothing there was changed.`,
});
