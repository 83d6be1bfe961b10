import * as z from 'zod/mini';
import {operation} from '../../operation.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {refresh} from '../../tracker/refresh.js';
import {listSessions} from '../../tracker/views.js';
import {readLastKnown} from './last-known.js';

/** No machine is asked, so each has the time that it was last known at. */
async function listRemoteSessions(project: Project) {
	const lists = readMachines(project).map(async machine => {
		const known = readLastKnown(project, machine);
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
		await refresh(project);
		const shown = listSessions(project).filter(({hidden}) => !hidden);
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
