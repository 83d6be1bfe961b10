// Takes each of the screen's calls to the machine that it is about.

import {usageError} from '../../errors.js';
import type {Overview} from '../../features/overview/overview.js';
import {qualify, splitMachine} from '../../model/address.js';
import {call, type Field, type Listener, listFields, type Operation, type Origin} from '../../operation.js';
import {findOperation} from '../../operations.js';
import {callOnce} from '../../remote/start-once.js';
import {findMachine, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {screenRemotes} from './link-client.js';

type Opened = {project: Project; folder: string; overview(): Promise<Overview>};
type Values = Record<string, unknown>;

/** A handoff's bare id stands for the copy that the screen shows. */
async function findAddress({project, overview}: Opened, names: Field['names'], value: string) {
	const address = splitMachine(value);
	if (address.machine !== null || names !== 'handoff' || readMachines(project).length === 0) return address;
	return {machine: (await overview()).handoffs.find(({id}) => id === value)?.machine ?? null, bare: value};
}

/** An operation that is not offered to other machines finds its own way there, so it gets the whole address. */
async function findTarget(opened: Opened, asked: Operation, input: Values) {
	const isSent = asked.offeredTo.includes('remote');
	for (const {key, names} of listFields(asked)) {
		const value = input[key];
		if (!names || typeof value !== 'string') continue;
		if (names === 'machine') return {machine: isSent ? value : null, input};
		const {machine, bare} = await findAddress(opened, names, value);
		return isSent
			? {machine, input: {...input, [key]: bare}}
			: {machine: null, input: {...input, [key]: qualify(machine, bare)}};
	}
	return {machine: null, input};
}

export async function route(
	opened: Opened,
	name: string,
	given: unknown,
	{machine: chosen, ...listener}: Listener<never> & {machine?: string | null} = {},
): Promise<unknown> {
	const {project, folder} = opened;
	const next = 'report this, with the output of `forkline --version`';
	const asked = await findOperation(name, 'screen');
	if (!asked) throw usageError(`there is no operation "${name}"`, next);
	const parsed = asked.input.safeParse(given);
	if (!parsed.success) {
		const fields = parsed.error.issues.map(({path}) => path.join('.') || 'input');
		throw usageError(`the operation "${name}" was given a bad ${fields.join(', ')}`, next);
	}
	const {machine, input} =
		chosen === undefined ? await findTarget(opened, asked, Object(parsed.data)) : {machine: chosen, input: parsed.data};
	const origin: Origin = {project, folder, caller: {via: 'screen'}, remotes: screenRemotes};
	if (machine === null) return call(origin, undefined, asked, input, listener);
	return callOnce(origin, findMachine(project, machine), asked, input, listener);
}
