import type {Command} from 'commander';
import {changeMachines, findMachine, readMachines} from '../store/machines.js';
import {openProject, type Project} from '../store/project.js';
import {print, remark} from './shared/output.js';
import {table} from './shared/table.js';
import {canAsk, lendTerminal} from './shared/terminal.js';

async function add(name: string, destination: string, {path}: {path?: string}): Promise<void> {
	const {addMachine} = await import('../api/ssh/add-machine/add.js');
	const project = openProject();
	const request = {name, destination, path, lendTerminal: canAsk() ? lendTerminal : undefined};
	const {machine, needs} = await addMachine(project, request);
	for (const {cause, mend} of needs) remark(`warning: ${cause}; ${mend}`);
	await print({machines: readMachines(project)}, `Added ${name}, where the project is in ${machine.path}`);
}

async function list(): Promise<void> {
	const {reach} = await import('../api/ssh/near/reach.js');
	const machines = await Promise.all(readMachines(openProject()).map(reach));
	const rows = machines.map(({name, destination, path, reachable, version}) => [
		name,
		destination,
		path,
		reachable ? `reachable, Forkline ${version}` : 'not reachable',
	]);
	await print({machines}, () => [
		...table(rows, 'This project has no other machine. Add one with `forkline machine add <name> <destination>`.'),
		...machines.flatMap(({problem}) => (problem ? ['', problem.message, `hint: ${problem.hint}`] : [])),
	]);
}

/** What has no receipt from that machine, and can get none once it is removed. */
async function listUnsettled(project: Project, machine: string): Promise<string[]> {
	const {listOutgoing} = await import('../api/outbox/message-view.js');
	const {listTransfers} = await import('../model/handoffs/transfer.js');
	const transfers = listTransfers(project).filter(({from, to, isOver}) => !isOver && [from, to].includes(machine));
	const messages = listOutgoing(project).filter(
		each => each.machine === machine && each.state !== 'delivered' && each.reason !== 'withdrawn',
	);
	return [...transfers.map(({id, task = id}) => `handoff ${task} (${id})`), ...messages.map(({id}) => `message ${id}`)];
}

async function remove(name: string): Promise<void> {
	const {forgetLastKnown} = await import('../api/ssh/last-known.js');
	const {releaseConnection} = await import('../api/ssh/near/shared-connection.js');
	const project = openProject();
	const machine = findMachine(project, name);
	const unsettled = await listUnsettled(project, name);
	await changeMachines(project, machines => machines.filter(each => each.name !== name));
	forgetLastKnown(project, machine);
	await releaseConnection(machine.destination);
	if (unsettled.length > 0)
		remark(`warning: no receipt has come for ${unsettled.join(', ')}; to go on with that, add ${name} again`);
	await print(
		{machines: readMachines(project)},
		`Removed ${name}. Its sessions run on, and nothing there was changed.`,
	);
}

export function define(command: Command): void {
	command.description("add, list and remove this project's other machines");
	command.command('list', {isDefault: true}).description('list them, and say which can be reached').action(list);
	command
		.command('add')
		.description('check a machine and add it; run it again to sign in again')
		.argument('<name>')
		.argument('<destination>', 'as you would give it to ssh')
		.option('--path <folder>', "this project's folder there; by default, the same place under the home folder")
		.action(add);
	command.command('remove <name>').description('forget a machine; nothing there is changed').action(remove);
}
