// What the screen knows of a project's other machines. It asks none of them, and never waits.
import {isDeepStrictEqual} from 'node:util';
import {readLastKnown} from '../../features/overview/last-known.js';
import {type Machine, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {fillIn, type MachineState, whileConnecting} from './join.js';
import {follow} from './link-client.js';

type Problem = {message: string; hint: string};

/** With no problem, a machine's state has changed. */
type Listener = (problem?: Problem) => void;

export type ProjectMachines = ReturnType<typeof makeMachines>;

/** The states that come within this many milliseconds are shown in one frame. */
const gatheringTime = 15;

function makeMachines(project: Project) {
	const listeners = new Set<Listener>();
	let states: readonly MachineState[] = [];
	let followed: Machine[] = [];
	let isTellingDue = false;

	function change(changed: readonly MachineState[]): void {
		states = changed;
		if (isTellingDue) return;
		isTellingDue = true;
		setTimeout(() => {
			isTellingDue = false;
			for (const listener of listeners) listener();
		}, gatheringTime);
	}

	function onState(state: MachineState): void {
		const replace = (old: MachineState) => fillIn(state, old.overview, old.outOfTouch?.heardAt);
		change(states.map(each => (isDeepStrictEqual(each.machine, state.machine) ? replace(each) : each)));
	}

	function onProblem({message, hint}: Problem): void {
		for (const listener of listeners) listener({message, hint});
	}

	function onGone(cause: string): void {
		const loseTouch = (state: MachineState) => ({
			...state,
			outOfTouch: {machine: state.machine.name, heardAt: Date.now(), ...state.outOfTouch, cause},
		});
		change(states.map(loseTouch));
	}

	/** Machines may be added and removed while the screen is open. */
	function list(): readonly MachineState[] {
		const machines = attempt(() => readMachines(project)) ?? [];
		const findState = (machine: Machine) => states.find(state => isDeepStrictEqual(state.machine, machine));
		if (machines.length !== states.length || !machines.every(findState))
			states = machines.map(machine => findState(machine) ?? whileConnecting(machine));
		if (listeners.size > 0 && !isDeepStrictEqual(machines, followed)) {
			followed = machines;
			follow({root: project.root, store: project.store, machines}, {onState, onProblem, onGone});
		}
		return states;
	}

	return {
		list,

		/** Until a machine has answered, it shows what an earlier screen or command last heard of it. */
		async recall(): Promise<void> {
			for (const {machine} of list().filter(({overview}) => !overview)) {
				const known = readLastKnown(project, machine);
				states = states.map(state => (state.machine === machine ? fillIn(state, known?.overview, known?.at) : state));
			}
		},

		/** The machines are followed from the next `list` on. Call the result to stop listening. */
		listen(listener: Listener): () => void {
			listeners.add(listener);
			return () => void listeners.delete(listener);
		},
	};
}

const byProject = new Map<string, ProjectMachines>();

/** There is one for each project, so that its links last when the user goes to another. */
export function findMachines(project: Project): ProjectMachines {
	const found = byProject.get(project.store) ?? makeMachines(project);
	byProject.set(project.store, found);
	return found;
}
