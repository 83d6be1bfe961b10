// The screen's end of the one child process that holds the links to all other machines. So no link is opened and no answer
// checked on the screen's thread, and the machines are followed while the user is attached.

import {type ChildProcess, spawn} from 'node:child_process';
import {join} from 'node:path';
import {type Failure, ForklineError} from '../../errors.js';
import {Hint} from '../../hints.js';
import type {Remotes} from '../../operation.js';
import {followCall, type Progress} from '../../remote/calls.js';
import type {Machine} from '../../store/machines.js';
import {installFolder} from '../../system/assets.js';
import {logChild} from '../../system/debug-log.js';
import {launchEnvironment} from '../../system/environment.js';
import {newId} from '../../system/ids.js';
import type {MachineState} from './join.js';

// Both processes are the same build, so neither checks what the other says.

/** From now on, these are the project's machines. */
export type Follow = {type: 'follow'; root: string; store: string; machines: Machine[]};

export type Ask = {type: 'ask'; id: number; machine: Machine; request: LinkRequest};

type LinkRequest =
	| {method: 'connect'}
	| {method: 'call' | 'next' | 'stop'; call: string; operation: string; input: unknown; request?: string};

export type Order = Follow | Ask;

export type Report =
	| {type: 'state'; store: string; state: MachineState}
	| {type: 'problem'; store: string; message: string; hint: string}
	| {type: 'result'; id: number; progress: Progress}
	| {type: 'error'; id: number; failure: Failure};
type Listener = {
	onState: (state: MachineState) => void;
	onProblem: (problem: {message: string; hint: string}) => void;
	onGone: (cause: string) => void;
};
type Waiter = {resolve: (progress: Progress) => void; reject: (error: Error) => void};

const restartDelay = 5000;

const followed = new Map<string, {order: Follow; listener: Listener}>();
const waiters = new Map<number, Waiter>();
let lastId = 0;
let child: Promise<ChildProcess> | undefined;

function settle(report: Extract<Report, {id: number}>): void {
	const waiter = waiters.get(report.id);
	waiters.delete(report.id);
	if (report.type === 'result') waiter?.resolve(report.progress);
	else waiter?.reject(new ForklineError(report.failure.code, report.failure.message, new Hint(report.failure.hint)));
}

function onReport(report: Report): void {
	if (report.type === 'state') followed.get(report.store)?.listener.onState(report.state);
	else if (report.type === 'problem') followed.get(report.store)?.listener.onProblem(report);
	else settle(report);
}

function onGone(): void {
	child = undefined;
	const cause = 'the process that follows the other machines has ended';
	const error = new ForklineError(
		'unreachable',
		`${cause}, so it is not known what came of this`,
		'look, and try again',
	);
	for (const waiter of waiters.values()) waiter.reject(error);
	waiters.clear();
	for (const {listener} of followed.values()) listener.onGone(cause);
	setTimeout(() => (child ??= start()), restartDelay);
}

const tell = (holder: ChildProcess, order: Order) => holder.connected && holder.send(order, () => undefined);

/** It ends when its channel closes, however the screen ends. With no terminal, no ssh of its can ask for a password. */
async function start(): Promise<ChildProcess> {
	const logEnd = logChild(process.execPath, 'start following the other machines');
	const holder = spawn(process.execPath, [join(installFolder(), 'cli.js'), 'follow-machines'], {
		detached: true,
		stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
		env: launchEnvironment(),
	});
	logEnd(holder.pid ? undefined : 'it could not be started');
	holder.on('error', () => undefined).on('close', onGone);
	holder.on('message', report => onReport(report as Report));
	for (const {order} of followed.values()) tell(holder, order);
	return holder;
}

function send(order: Order): void {
	child ??= start();
	void child.then(holder => tell(holder, order));
}

export function follow(project: Omit<Follow, 'type'>, listener: Listener): void {
	const order: Follow = {type: 'follow', ...project};
	followed.set(order.store, {order, listener});
	send(order);
}

function ask(machine: Machine, request: LinkRequest): Promise<Progress> {
	const id = ++lastId;
	send({type: 'ask', id, machine, request});
	return new Promise((resolve, reject) => waiters.set(id, {resolve, reject}));
}

/** While there is no link to a machine, these refuse at once. */
export const screenRemotes: Remotes = {
	connect: async machine => (await ask(machine, {method: 'connect'})).result as never,
	async call(machine, {name: operation}, input, options = {}) {
		const asked = {call: newId(), operation, input, request: options.request};
		return (await followCall(method => ask(machine, {method, ...asked}), options)) as never;
	},
};
