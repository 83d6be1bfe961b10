import type {Route} from '../../api/carry/ends.js';
import {matchHandoff, readAddress} from '../../model/find.js';
import {readTransfer} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {findMachine, readMachines, thisMachine} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';

/** The machines of a source and of its receiver; no route if both are this one. With no `--machine`, the two are the same. */
export function findRoute(project: Project, address: string, machine?: string): {route?: Route; name: string} {
	const {machine: source, name} = readAddress(project, address);
	const from = source?.name ?? null;
	let to = from;
	if (machine !== undefined) to = machine === thisMachine ? null : findMachine(project, machine).name;
	return {route: from === null && to === null ? undefined : {from, to}, name};
}

/** The machine that a handoff of this one was forked to, while it has no receipt there and the project has that machine. */
export function findPlannedMachine(project: Project, query: string): string | undefined {
	const handoff = attempt(() => matchHandoff(readJournal(project), query));
	const transfer = handoff?.sent && readTransfer(project, handoff.id);
	if (!transfer || transfer.isOver || transfer.from !== null) return undefined;
	return readMachines(project).find(({name}) => name === transfer.to)?.name;
}
