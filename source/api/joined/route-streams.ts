// Reading and searching in a joined project, which go on over many calls.
import type {SearchReport} from '../../features/recall/search-stream.js';
import {Streams} from '../streams.js';
import {callMachine, type Routes} from './call-machine.js';
import {splitMachine} from './qualify.js';
import {searchAll} from './search.js';

const searches = new Streams<SearchReport>();

/** The other machines on which each open stream runs. */
const streamMachines = new Map<string, string[]>();

export const streamRoutes: Routes = {
	pullConversation(joined, input) {
		const {machine, bare} = splitMachine(input.session);
		if (machine !== null) streamMachines.set(input.stream, [machine]);
		return callMachine(joined, machine, 'pullConversation', {...input, session: bare});
	},
	pullSearch: (joined, input) =>
		searches.pull(input.stream, async signal => {
			const machines = joined.far.list().map(({machine}) => machine.name);
			streamMachines.set(input.stream, machines);
			const parts = [null, ...machines].map(machine => ({
				machine,
				pull: () => callMachine(joined, machine, 'pullSearch', {...input, allProjects: input.allProjects && !machine}),
			}));
			return searchAll(joined.project, parts, input, signal);
		}),
	async closeStream(joined, input) {
		for (const machine of streamMachines.get(input.stream) ?? [])
			callMachine(joined, machine, 'closeStream', input).catch(() => undefined);
		streamMachines.delete(input.stream);
		await searches.close(input.stream);
		return joined.local.call('closeStream', input);
	},
};
