// The keeper's own end: it keeps in touch with the machines that the screen names, until the screen has gone.
import {isDeepStrictEqual} from 'node:util';
import {explain, ForklineError} from '../../../errors.js';
import {type Project, projectAt} from '../../../store/project.js';
import {answer} from './answer.js';
import {keepInTouch, type Touch} from './keep-in-touch.js';
import type {Order, Report} from './orders.js';
import {tellFarWants} from './tell-wants.js';

type Followed = {project: Project; touch: Touch};

// In milliseconds.
const reportInterval = 100;
const clockInterval = 3000;
/** The clock jumps this far between two looks only if the machine has slept. */
const shortestSleep = 15_000;

export function runKeeper(): void {
	const all = new Set<Followed>();
	const unreported = new Set<Followed>();
	let unsent = 0;
	let isReportDue = false;
	let lookedAt = Date.now();

	function report(message: Report): void {
		if (!process.connected) return;
		unsent++;
		process.send?.(message, undefined, undefined, () => {
			if (--unsent === 0 && unreported.size > 0) reportSoon();
		});
	}

	function reportStates(): void {
		for (const {project, touch} of unreported) report({type: 'state', store: project.store, state: touch.readState()});
		unreported.clear();
	}

	/** While the user is attached, the screen reads nothing. It then gets only each machine's latest state. */
	function reportSoon(): void {
		if (isReportDue) return;
		isReportDue = true;
		setTimeout(() => {
			isReportDue = false;
			if (unsent === 0) reportStates();
			void tellFarWants([...all].map(({project, touch}) => ({project, state: touch.readState()})));
		}, reportInterval);
	}

	function follow({root, store, machines}: Extract<Order, {type: 'follow'}>): void {
		const project = projectAt(root, store);
		const before = [...all].filter(each => each.project.store === store);
		for (const gone of before.filter(({touch}) => !machines.some(each => isDeepStrictEqual(each, touch.machine)))) {
			gone.touch.stop();
			all.delete(gone);
			reportSoon();
		}
		for (const machine of machines.filter(each => !before.some(({touch}) => isDeepStrictEqual(each, touch.machine)))) {
			const touch = keepInTouch(project, machine, {
				onState() {
					unreported.add(followed);
					reportSoon();
				},
				onProblem: problem => report({type: 'problem', store, ...problem}),
			});
			const followed = {project, touch};
			all.add(followed);
		}
	}

	async function reply({id, store, machine, question}: Extract<Order, {type: 'ask'}>): Promise<void> {
		try {
			const found = [...all].find(({project, touch}) => project.store === store && touch.machine.name === machine);
			if (!found) throw new ForklineError('not-found', `this project has no machine "${machine}"`, 'add it again');
			const result = await answer(found.project, found.touch, question);
			reportStates();
			report({type: 'result', id, result});
		} catch (error) {
			const {code, message, hint} = explain(error);
			report({type: 'error', id, code, message, hint});
		}
	}

	function lookAtClock(): void {
		if (Date.now() - lookedAt >= shortestSleep) for (const {touch} of all) touch.reconnect();
		lookedAt = Date.now();
	}

	async function end(): Promise<void> {
		for (const {touch} of all) touch.stop();
		all.clear();
		await tellFarWants([]);
		process.exit(0);
	}

	setInterval(lookAtClock, clockInterval);
	process.on('message', (order: Order) => (order.type === 'follow' ? follow(order) : void reply(order)));
	process.on('disconnect', end).on('SIGTERM', end);
	// The screen may have quit while this process started.
	if (!process.connected) void end();
}
