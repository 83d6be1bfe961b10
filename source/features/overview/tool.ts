import * as z from 'zod/mini';
import {operation} from '../../operation.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';

/** No machine is asked, so each has the time that it was last known at. */
async function listRemoteSessions(project: Project) {
	const {readLastKnown} = await import('./last-known.js');
	const lists = readMachines(project).map(async machine => {
		const known = await readLastKnown(project, machine);
		const live = known?.overview.sessions.filter(({hidden, status}) => !hidden && status !== 'ended') ?? [];
		return live.map(({name, status}) => ({to: `${machine.name}:${name}`, status, lastKnownAt: known?.at}));
	});
	return (await Promise.all(lists)).flat();
}

export const listSessionsTool = operation({
	name: 'list_sessions',
	summary: "List this project's sessions.",
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['agent'],
	async run({project, caller}) {
		await (await import('../../tracker/refresh.js')).refresh(project);
		const shown = (await import('../../tracker/views.js')).listSessions(project).filter(({hidden}) => !hidden);
		const newest = [
			...shown.filter(({status}) => status === 'ended').slice(-20),
			...shown.filter(({status}) => status !== 'ended'),
		];
		const remote = await listRemoteSessions(project);
		return JSON.stringify({
			onOtherMachines: remote.length > 0 ? remote : undefined,
			sessions: newest.map(({id, name, status, cwd, source}) => ({
				id,
				name,
				status,
				cwd,
				source,
				self: id === caller.session?.id,
			})),
		});
	},
});
