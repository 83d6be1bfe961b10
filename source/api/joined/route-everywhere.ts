// The operations of a joined project that go to several machines. One that cannot be reached is passed over.
import {explain} from '../../errors.js';
import type {Input, OperationName} from '../project-api.js';
import {callMachine, type Joined, type Routes} from './call-machine.js';
import {listFarItems} from './far-state.js';
import {type Place, splitMachine} from './qualify.js';

const listInTouch = ({far}: Joined) =>
	far.list().flatMap(({machine, outOfTouch}) => (outOfTouch ? [] : [machine.name]));

/** A bare id stands for every copy that can be reached. */
async function listCopies({local, far}: Joined, id: string): Promise<Place[]> {
	const place = splitMachine(id);
	if (place.machine !== null) return [place];
	const inTouch = far.list().filter(({outOfTouch}) => !outOfTouch);
	const all = [await local.overview(), ...inTouch.map(listFarItems)].flatMap(({handoffs}) => handoffs);
	const copies = all.filter(handoff => handoff.id === id);
	return copies.length > 0 ? copies.map(({machine}) => ({machine, bare: id})) : [place];
}

async function callForEach<Item>(places: Place[], call: (machine: string | null, ids: string[]) => Promise<Item[]>) {
	const machines = [...new Set(places.map(({machine}) => machine))];
	const listOn = (machine: string | null) => places.flatMap(place => (place.machine === machine ? [place.bare] : []));
	return (await Promise.all(machines.map(machine => call(machine, listOn(machine))))).flat();
}

const callAll = <Name extends OperationName>(joined: Joined, operation: Name, input: Input<Name>) =>
	Promise.all([null, ...listInTouch(joined)].map(machine => callMachine(joined, machine, operation, input)));

/** Two copies are one handoff. */
function countOnce<Copy extends {id: string}>(copies: Copy[]): Copy[] {
	const byId = new Map(copies.map(copy => [splitMachine(copy.id).bare, copy]));
	return [...byId].map(([id, copy]) => ({...copy, id}));
}

export const everywhereRoutes: Routes = {
	async resumeAll(joined) {
		const hasCutOff = (name: string) =>
			joined.far
				.list()
				.some(({machine, overview}) => machine.name === name && overview?.sessions.some(({cutOff}) => cutOff));
		const resumeOn = (machine: string | null) =>
			callMachine(joined, machine, 'resumeAll', {}).catch(error => {
				const {message, hint} = explain(error);
				return {resumed: [], failures: [{session: '', message, hint}]};
			});
		const results = await Promise.all([null, ...listInTouch(joined).filter(hasCutOff)].map(resumeOn));
		return {resumed: results.flatMap(({resumed}) => resumed), failures: results.flatMap(({failures}) => failures)};
	},
	archiveConsumed: async joined => countOnce((await callAll(joined, 'archiveConsumed', {})).flat()),
	listPrunable: async joined => (await callAll(joined, 'listPrunable', {})).flat(),
	async setArchived(joined, {handoffs, archived}) {
		const places = (await Promise.all(handoffs.map(id => listCopies(joined, id)))).flat();
		const changed = await callForEach(places, (machine, ids) =>
			callMachine(joined, machine, 'setArchived', {handoffs: ids, archived}),
		);
		return countOnce(changed);
	},
	prune: (joined, {handoffs}) =>
		callForEach(handoffs.map(splitMachine), (machine, ids) => callMachine(joined, machine, 'prune', {handoffs: ids})),
};
