// Watches one machine for the keeper, and connects again whenever the link is lost.
import {ForklineError} from '../../../errors.js';
import type {Machine} from '../../../store/machines.js';
import type {Project} from '../../../store/project.js';
import {pause} from '../../../system/wait.js';
import type {OutOfTouch, Overview} from '../../overview.js';
import {type FarApi, openFarApi} from '../../ssh/far-api.js';
import {saveLastKnown} from '../../ssh/last-known.js';
import type {FarEvent} from '../../ssh/near/watch.js';
import {type FarState, whileConnecting} from '../far-state.js';

// All in milliseconds.
/** A link that has lasted this long was sound, so the delays start again from the shortest. */
const soundLink = 30_000;
/** A key on one of its rows brings the next try forward, but no nearer to the last than this. */
const shortestDelay = 5000;
const saveInterval = 5000;
const longestWaitForNews = 300;

/** Only the user can mend a refused key or an old version, and a server may lock out whoever keeps knocking. */
export const chooseDelay = (failures: number, needsUser: boolean) =>
	needsUser ? 120_000 : Math.min(60_000, 1000 * 2 ** failures);

type Listeners = {onState: () => void; onProblem: (problem: {message: string; hint: string}) => void};

export type Touch = ReturnType<typeof keepInTouch>;

export function keepInTouch(project: Project, machine: Machine, {onState, onProblem}: Listeners) {
	const awaitingNews: (() => void)[] = [];
	let state: FarState = whileConnecting(machine);
	let api: FarApi | undefined;
	let heardAt: number | undefined;
	let lastProblem = '';
	let failures = 0;
	let triedAt = 0;
	let retryTimer: NodeJS.Timeout | undefined;
	let saveTimer: NodeJS.Timeout | undefined;

	function save(): void {
		clearTimeout(saveTimer);
		saveTimer = undefined;
		if (state.overview && !state.outOfTouch) saveLastKnown(project, machine, state.overview, heardAt);
	}

	/** An overview that still holds comes again as the same object. */
	function hear(overview: Overview): void {
		heardAt = Date.now();
		if (overview === state.overview && !state.outOfTouch) return;
		state = {machine, overview};
		saveTimer ??= setTimeout(save, saveInterval);
		onState();
		for (const resolve of awaitingNews.splice(0)) resolve();
	}

	function loseTouch({cause, hint}: Pick<OutOfTouch, 'cause' | 'hint'>): void {
		save();
		if (state.outOfTouch?.cause === cause) return;
		state = {...state, outOfTouch: {machine: machine.name, heardAt, cause, hint}};
		onState();
	}

	function disconnect(): void {
		clearTimeout(retryTimer);
		api?.close();
		api = undefined;
	}

	function onFarProblem({message: cause, hint, isLost, code}: Extract<FarEvent, {type: 'problem'}>): void {
		if (isLost) {
			const needsUser = code !== 'unreachable';
			disconnect();
			if (!state.outOfTouch && performance.now() - triedAt >= soundLink) failures = 0;
			retryTimer = setTimeout(connect, chooseDelay(failures++, needsUser));
			loseTouch({cause, hint: needsUser ? hint : undefined});
			return;
		}
		const message = `on ${machine.name}, ${cause}`;
		if (state.outOfTouch) loseTouch({cause: message, hint});
		else if (message !== lastProblem) onProblem({message, hint});
		lastProblem = message;
	}

	function connect(): void {
		disconnect();
		triedAt = performance.now();
		api = openFarApi(machine);
		api.watch(event => (event.type === 'overview' ? hear(event.overview) : onFarProblem(event)));
	}

	connect();
	return {
		machine,
		readState: () => state,

		/** Refuses at once while there is no link. */
		requireApi(): FarApi {
			if (api && !state.outOfTouch) return api;
			if (!api && performance.now() - triedAt >= shortestDelay) connect();
			const {cause, hint = 'Forkline keeps trying; try again once the link is back'} = state.outOfTouch ?? {};
			throw new ForklineError('unreachable', cause ?? `Forkline is still connecting to ${machine.name}`, hint);
		},

		/** After an action, so that its outcome and what it changed are shown together. */
		awaitNews: () =>
			Promise.race([new Promise<void>(resolve => awaitingNews.push(resolve)), pause(longestWaitForNews)]),

		/** After a sleep, a link that seems open is most often dead. */
		reconnect(): void {
			failures = 0;
			loseTouch({cause: null});
			connect();
		},

		stop(): void {
			save();
			disconnect();
		},
	};
}
