import {homedir} from 'node:os';
import * as z from 'zod/mini';
import {ForklineError, usageError} from '../../errors.js';
import {argument, type Context, operation, option} from '../../operation.js';
import {mayAskUser, type Target} from '../../remote/failures.js';
import {checkDestination, signInCommand} from '../../remote/ssh.js';
import {changeMachines, checkMachineName, type Machine, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import type {LendTerminal} from '../../system/foreground.js';
import {hasControl} from '../../text/printable.js';
import {type Checked, checkMachine} from './check.js';
import type {Need} from './inspect.js';

/** With `lendTerminal`, ssh may ask the user for a password, or about a new host key. */
type Request = {name: string; destination: string; path?: string; lendTerminal?: LendTerminal};

/** The same place under another home folder. */
const underHome = (path: string) =>
	`${path}/`.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

function refuseClash(machines: Machine[], {name, destination, id}: Target & {id?: string}): void {
	const namesake = machines.find(machine => machine.name === name && machine.destination !== destination);
	if (namesake) {
		const hint = `choose another name, or run \`forkline machine remove ${name}\` first`;
		throw new ForklineError('name-taken', `"${name}" is already the name of ${namesake.destination}`, hint);
	}
	const same = machines.find(machine => machine.id === id && machine.name !== name);
	if (same) {
		const hint = `use that name, or run \`forkline machine remove ${same.name}\` first`;
		throw new ForklineError('already-added', `this project already has that machine, as "${same.name}"`, hint);
	}
}

async function signInAndCheck(project: Project, target: Target, lendTerminal?: LendTerminal): Promise<Checked> {
	try {
		return await checkMachine(project, target);
	} catch (error) {
		if (!lendTerminal || !mayAskUser(error)) throw error;
		if (await lendTerminal(await signInCommand(target.destination))) return checkMachine(project, target);
		throw new ForklineError(
			'needs-sign-in',
			`ssh did not sign in to ${target.name}`,
			'mend what it says, then try again',
		);
	}
}

function notReady(name: string, needs: Need[]): ForklineError {
	const lines = needs.flatMap(({cause, mend}) => [`- ${cause}`, `  ${mend}`]);
	const message = [`${name} is not ready, so it was not added:`, ...lines].join('\n');
	return new ForklineError('machine-not-ready', message, 'mend each, then run this command again');
}

/** A machine that the project has already is checked again, and keeps its folder unless another is given. */
async function addMachine(project: Project, request: Request): Promise<{machine: Machine; needs: Need[]}> {
	const {name, destination, lendTerminal} = request;
	checkMachineName(name);
	checkDestination(destination);
	const known = readMachines(project);
	const path = request.path ?? known.find(machine => machine.name === name)?.path ?? underHome(project.root);
	if (path === '' || path.length > 4096 || hasControl(path) || path.includes('\t'))
		throw usageError('that is not the path of a folder', 'give --path a folder with no control character in its path');
	refuseClash(known, {name, destination, path});

	let checked = await signInAndCheck(project, {name, destination, path}, lendTerminal);
	// The user's shell has turned a `~` into the home folder of this machine.
	if (!checked.opened?.root && underHome(path) !== path)
		checked = await checkMachine(project, {name, destination, path: underHome(path)});
	const {opened, shell, needs} = checked;
	if (!opened?.root || needs.some(({isMinor}) => !isMinor)) throw notReady(name, needs);

	const machine = {name, destination, path: opened.root, id: opened.machine.id, ...(shell !== 'login' && {shell})};
	await changeMachines(project, machines => {
		refuseClash(machines, machine);
		const index = machines.findIndex(each => each.name === name);
		return index < 0 ? [...machines, machine] : machines.with(index, machine);
	});
	return {machine, needs};
}

async function addAndWarn({project, remark}: Context, request: Request) {
	const {machine, needs} = await addMachine(project, request);
	for (const {cause, mend} of needs) remark(`warning: ${cause}; ${mend}`);
	return {added: machine, machines: readMachines(project)};
}

export const add = operation({
	name: 'machine add',
	summary: 'check a machine and add it; run it again to sign in again',
	input: z.object({
		name: argument('<name>'),
		destination: argument('<destination>', 'as you would give it to ssh'),
		path: option('--path <folder>', "this project's folder there; by default, the same place under the home folder"),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	run: (context, input) => addAndWarn(context, input),
	json: ({machines}) => ({machines}),
	text: ({added}) => `Added ${added.name}, where the project is in ${added.path}`,
	shell: async ({context, input, show, canAsk, lendTerminal}) =>
		show(await addAndWarn(context, {...input, lendTerminal: canAsk ? lendTerminal : undefined})),
});
