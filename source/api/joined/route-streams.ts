// Reading and searching in a joined project, which go on over many calls.
import type {SearchReport} from '../../features/recall/search.js';
import {allProjects, type Project} from '../../store/project.js';
import {Streams} from '../streams.js';
import {callFar, callMachine, type FarPlace, type Routes} from './call-machine.js';
import {findFarProject} from './far-project.js';
import {splitMachine} from './qualify.js';
import {searchAll} from './search.js';

const searches = new Streams<SearchReport>();

/** Where each open stream runs, beside this machine. */
const streamPlaces = new Map<string, FarPlace[]>();

const listFarPlaces = (project: Project): FarPlace[] =>
	findFarProject(project)
		.list()
		.map(({machine}) => ({project, machine: machine.name}));

export const streamRoutes: Routes = {
	pullConversation(joined, input) {
		const {machine, bare} = splitMachine(input.session);
		if (machine !== null) streamPlaces.set(input.stream, [{project: joined.project, machine}]);
		return callMachine(joined, machine, 'pullConversation', {...input, session: bare});
	},
	pullSearch: ({project, local}, input) =>
		searches.pull(input.stream, async signal => {
			const places = (input.allProjects ? allProjects() : [project]).flatMap(listFarPlaces);
			streamPlaces.set(input.stream, places);
			// What else a far machine has is no project of this one.
			const parts = places.map(place => ({
				...place,
				pull: () => callFar(place, 'pullSearch', {...input, allProjects: false}),
			}));
			return searchAll(
				[{project, machine: null, pull: () => local.call('pullSearch', input)}, ...parts],
				input,
				signal,
			);
		}),
	async closeStream({local}, input) {
		for (const place of streamPlaces.get(input.stream) ?? [])
			callFar(place, 'closeStream', input).catch(() => undefined);
		streamPlaces.delete(input.stream);
		await searches.close(input.stream);
		return local.call('closeStream', input);
	},
};
