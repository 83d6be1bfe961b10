import type {Machine} from '../../store/machines.js';
import type {Afar, MachineView, Overview} from '../overview.js';
import {type Lists, qualifyLists} from './qualify.js';

/** What is known of one machine. It has no overview until it has answered once. */
export type FarState = Afar & {machine: Machine; overview?: Overview};

export const whileConnecting = (machine: Machine): FarState => ({
	machine,
	outOfTouch: {machine: machine.name, cause: null},
});

/** A state with no overview of its own takes one that was heard earlier. */
export function fillIn(state: FarState, overview: Overview | undefined, heardAt: number | undefined): FarState {
	if (state.overview || !state.outOfTouch || !overview) return state;
	return {...state, overview, outOfTouch: {...state.outOfTouch, heardAt}};
}

const nothing: Lists = {sessions: [], handoffs: [], messages: [], folders: {}};

// While a machine's state stays the same, so do its items, and the screen compares them at no cost.
const qualified = new WeakMap<FarState, Lists>();

export function listFarItems(state: FarState): Lists {
	const lists = qualified.get(state) ?? qualifyLists(state.overview ?? nothing, state.machine.name, state);
	qualified.set(state, lists);
	return lists;
}

export const machineView = ({machine, overview, outOfTouch}: FarState): MachineView => ({
	name: machine.name,
	installedAgents: overview?.installedAgents ?? [],
	...(outOfTouch && {outOfTouch}),
});
