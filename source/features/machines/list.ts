import * as z from 'zod/mini';
import {explain} from '../../errors.js';
import {operation} from '../../operation.js';
import {connectTo} from '../../remote/connection.js';
import {unreachable} from '../../remote/failures.js';
import {type Machine, readMachines} from '../../store/machines.js';
import {table} from '../../text/table.js';

const longestWait = 8000;

async function reach(machine: Machine) {
	const signal = AbortSignal.timeout(longestWait);
	try {
		const {opened, close} = await connectTo(machine, 'shell', signal);
		close();
		return {...machine, reachable: true, version: opened.version, problem: null};
	} catch (error) {
		const silence = unreachable(machine, `it gave no answer within ${longestWait / 1000} s`);
		const {code, message, hint} = signal.aborted ? silence : explain(error);
		return {...machine, reachable: false, version: null, problem: {code, message, hint}};
	}
}

export const listAll = operation({
	name: 'machine list',
	summary: 'list them, and say which can be reached',
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['shell'],
	run: async ({project}) => ({machines: await Promise.all(readMachines(project).map(reach))}),
	text({machines}) {
		const rows = machines.map(({name, destination, path, reachable, version}) => [
			name,
			destination,
			path,
			reachable ? `reachable, Forkline ${version}` : 'not reachable',
		]);
		return [
			...table(rows, 'This project has no other machine. Add one with `forkline machine add <name> <destination>`.'),
			...machines.flatMap(({problem}) => (problem ? ['', problem.message, `hint: ${problem.hint}`] : [])),
		];
	},
});
