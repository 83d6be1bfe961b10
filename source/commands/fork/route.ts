import type {Route} from '../../api/carry/ends.js';
import {findMachine, splitAddress, thisMachine} from '../../store/machines.js';
import type {Project} from '../../store/project.js';

/** The machines of a source and of its receiver; no route if both are this one. With no `--machine`, the two are the same. */
export function findRoute(project: Project, address: string, machine?: string): {route?: Route; name: string} {
	const {machine: source, name} = splitAddress(project, address);
	const from = source?.name ?? null;
	let to = from;
	if (machine !== undefined) to = machine === thisMachine ? null : findMachine(project, machine).name;
	return {route: from === null && to === null ? undefined : {from, to}, name};
}
