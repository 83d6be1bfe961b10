import {readLastKnown} from '../../api/ssh/last-known.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';

/** The addresses of far sessions or handoffs, as they were last known. Completion waits for no machine. */
export async function listFarAddresses(project: Project, kind: 'session' | 'handoff' | 'archived'): Promise<string[]> {
	const lists = readMachines(project).map(async machine => {
		const {sessions = [], handoffs = []} = (await readLastKnown(project, machine))?.overview ?? {};
		const names =
			kind === 'session'
				? sessions.filter(({hidden}) => !hidden).map(({name}) => name)
				: handoffs.filter(({archived}) => archived === (kind === 'archived')).map(({task}) => task);
		return names.map(name => `${machine.name}:${name}`);
	});
	return (await Promise.all(lists)).flat();
}
