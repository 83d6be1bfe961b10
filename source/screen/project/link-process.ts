// The screen's child process: it keeps in touch with the machines that the screen names, until the screen has gone.

import {basename} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {ForklineError, toFailure, usageError} from '../../errors.js';
import {type RemoteWant, writeRemoteWants} from '../../features/attention/remote-wants.js';
import {tellAttached} from '../../features/attention/tell.js';
import {qualify} from '../../model/address.js';
import {queueUp} from '../../model/sessions/attention.js';
import {findOperation} from '../../operations.js';
import {type Progress, trackCalls} from '../../remote/calls.js';
import {type Project, projectAt} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {type FollowedMachine, followMachine} from './follow-machine.js';
import type {MachineState} from './join.js';
import type {Ask, Follow, Order, Report} from './link-client.js';

type Followed = {project: Project; touch: FollowedMachine};

// In milliseconds.
const reportInterval = 100;
const clockInterval = 3000;
/** The clock jumps this far between two looks only if the machine has slept. */
const shortestSleep = 15_000;

let told = '[]';

/** The machines that were in touch the last time. What a machine has when it connects is shown, and rings no bell. */
let inTouch = new Set<string>();

/** Puts the live remote sessions that want the user in the status line of attached sessions. */
async function tellRemoteWants(all: {project: Project; state: MachineState}[]): Promise<void> {
	const reached = all.filter(({state}) => !state.outOfTouch);
	const nameStore = ({project, state}: (typeof all)[number]) => qualify(state.machine.name, project.store);
	const wants = reached.flatMap((each): RemoteWant[] => {
		const live = (each.state.overview?.sessions ?? []).filter(({status}) => status !== 'ended');
		return queueUp(live.map(session => ({session}))).map(({session, want}) => ({
			store: nameStore(each),
			project: basename(each.project.root),
			session: qualify(each.state.machine.name, session.id),
			name: qualify(each.state.machine.name, session.name),
			want,
			since: session.changedAt,
			isNews: inTouch.has(nameStore(each)),
		}));
	});
	inTouch = new Set(reached.map(nameStore));
	const text = JSON.stringify(wants.map(({isNews: _, ...want}) => want));
	if (text === told) return;
	told = text;
	attempt(() => writeRemoteWants(wants));
	await tellAttached();
}

export function holdLinks(): void {
	const all = new Set<Followed>();
	const calls = trackCalls();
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
			void tellRemoteWants([...all].map(({project, touch}) => ({project, state: touch.readState()})));
		}, reportInterval);
	}

	function follow({root, store, machines}: Follow): void {
		const project = projectAt(root, store);
		const before = [...all].filter(each => each.project.store === store);
		for (const gone of before.filter(({touch}) => !machines.some(each => isDeepStrictEqual(each, touch.machine)))) {
			gone.touch.stop();
			all.delete(gone);
			reportSoon();
		}
		for (const machine of machines.filter(each => !before.some(({touch}) => isDeepStrictEqual(each, touch.machine)))) {
			const touch = followMachine(project, machine, {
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

	async function answer({machine, request}: Ask): Promise<Progress> {
		if (request.method === 'next' || request.method === 'stop') return calls[request.method](request.call);
		const touch = [...all].find(each => isDeepStrictEqual(each.touch.machine, machine))?.touch;
		if (!touch) throw new ForklineError('unreachable', `Forkline is still connecting to ${machine.name}`, 'try again');
		const remotes = touch.requireLink();
		if (request.method === 'connect') return {result: await remotes.connect(machine)};
		return calls.start(request.call, async listener => {
			const asked = await findOperation(request.operation, 'remote');
			if (!asked) throw usageError(`"${request.operation}" cannot be asked of another machine`, 'report this');
			const output = await remotes.call(machine, asked, request.input, {...listener, request: request.request});
			if (asked.effect !== 'reads') await touch.awaitNews();
			return output;
		});
	}

	async function reply(asked: Ask): Promise<void> {
		try {
			const progress = await answer(asked);
			reportStates();
			report({type: 'result', id: asked.id, progress});
		} catch (error) {
			report({type: 'error', id: asked.id, failure: toFailure(error)});
		}
	}

	function lookAtClock(): void {
		if (Date.now() - lookedAt >= shortestSleep) for (const {touch} of all) touch.reconnect();
		lookedAt = Date.now();
	}

	async function end(): Promise<void> {
		for (const {touch} of all) touch.stop();
		all.clear();
		await tellRemoteWants([]);
		process.exit(0);
	}

	setInterval(lookAtClock, clockInterval);
	process.on('message', (order: Order) => (order.type === 'follow' ? follow(order) : void reply(order)));
	process.on('disconnect', end).on('SIGTERM', end);
	// The screen may have quit while this process started.
	if (!process.connected) void end();
}
