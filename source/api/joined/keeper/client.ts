// The screen's end of the keeper: one child process that holds the links to all other machines. So no ssh is started
// and nothing from afar is checked on the screen's thread, and the machines are followed while the user is attached.
import type {ChildProcess} from 'node:child_process';
import {join} from 'node:path';
import {ForklineError} from '../../../errors.js';
import {installFolder} from '../../../system/assets.js';
import {logChild} from '../../../system/debug-log.js';
import {launchEnvironment} from '../../../system/environment.js';
import type {FarState} from '../far-state.js';
import type {Order, Question, Report} from './orders.js';

type Follow = Extract<Order, {type: 'follow'}>;
type Listener = {
	onState: (state: FarState) => void;
	onProblem: (problem: {message: string; hint: string}) => void;
	onGone: (cause: string) => void;
};
type Waiter = {resolve: (result: unknown) => void; reject: (error: Error) => void};

const restartDelay = 5000;

const followed = new Map<string, {order: Follow; listener: Listener}>();
const waiters = new Map<number, Waiter>();
let lastId = 0;
let child: Promise<ChildProcess> | undefined;

function settle(report: Extract<Report, {id: number}>): void {
	const waiter = waiters.get(report.id);
	waiters.delete(report.id);
	if (report.type === 'result') waiter?.resolve(report.result);
	else waiter?.reject(new ForklineError(report.code, report.message, report.hint));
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

const tell = (keeper: ChildProcess, order: Order) => keeper.connected && keeper.send(order, () => undefined);

/** It ends when its channel closes, however the screen ends. With no terminal, no ssh of its can ask for a password. */
async function start(): Promise<ChildProcess> {
	const {spawn} = await import('node:child_process');
	const logEnd = logChild(process.execPath, 'start following the other machines');
	const keeper = spawn(process.execPath, [join(installFolder(), 'cli.js'), 'follow-machines'], {
		detached: true,
		stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
		env: launchEnvironment(),
	});
	logEnd(keeper.pid ? undefined : 'it could not be started');
	keeper.on('error', () => undefined).on('close', onGone);
	keeper.on('message', report => onReport(report as Report));
	for (const {order} of followed.values()) tell(keeper, order);
	return keeper;
}

function send(order: Order): void {
	child ??= start();
	void child.then(keeper => tell(keeper, order));
}

export function follow(project: Omit<Follow, 'type'>, listener: Listener): void {
	const order: Follow = {type: 'follow', ...project};
	followed.set(order.store, {order, listener});
	send(order);
}

export function askKeeper(store: string, machine: string, question: Question): Promise<unknown> {
	const id = ++lastId;
	send({type: 'ask', id, store, machine, question});
	return new Promise((resolve, reject) => waiters.set(id, {resolve, reject}));
}
