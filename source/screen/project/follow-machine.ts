// Watches one machine, and connects again whenever the link is lost.

import {explain, ForklineError} from '../../errors.js';
import {saveLastKnown} from '../../features/overview/last-known.js';
import type {OutOfTouch, Overview} from '../../features/overview/overview.js';
import {watch} from '../../features/overview/remote-watch.js';
import type {Remotes} from '../../operation.js';
import type {Piece} from '../../operations.js';
import {openRemotes} from '../../remote/remotes.js';
import type {Machine} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {pause} from '../../system/wait.js';
import {minute} from '../../text/time.js';
import {type MachineState, whileConnecting} from './join.js';

// All in milliseconds.
/** A link that has lasted this long was sound, so the delays start again from the shortest. */
const soundLink = 30_000;
/** A key on one of its rows brings the next try forward, but no nearer to the last than this. */
const shortestDelay = 5000;
/** The least time between two questions for news. */
const shortestRest = 100;
const saveInterval = 5000;
const longestWaitForNews = 300;

/** Only the user can mend a refused key or an old version, and a server may lock out whoever keeps knocking. */
export const chooseDelay = (failures: number, needsUser: boolean) =>
	needsUser ? 120_000 : Math.min(60_000, 1000 * 2 ** failures);

type Listeners = {onState: () => void; onProblem: (problem: {message: string; hint: string}) => void};

export type FollowedMachine = ReturnType<typeof followMachine>;

export function followMachine(project: Project, machine: Machine, {onState, onProblem}: Listeners) {
	const awaitingNews: (() => void)[] = [];
	let state: MachineState = whileConnecting(machine);
	let link: {remotes: Remotes; close(): void} | undefined;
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
		link?.close();
		link = undefined;
	}

	/** Any code but `unreachable` needs the user, so a quick retry is of no use. */
	function onLoss(error: unknown): void {
		const {code, message: cause, hint} = explain(error);
		const needsUser = code !== 'unreachable';
		disconnect();
		if (!state.outOfTouch && performance.now() - triedAt >= soundLink) failures = 0;
		retryTimer = setTimeout(connect, chooseDelay(failures++, needsUser));
		loseTouch({cause, hint: needsUser ? hint : undefined});
	}

	function onRemoteProblem({message: cause, hint}: {message: string; hint: string}): void {
		const message = `on ${machine.name}, ${cause}`;
		if (state.outOfTouch) loseTouch({cause: message, hint});
		else if (message !== lastProblem) onProblem({message, hint});
		lastProblem = message;
	}

	function connect(): void {
		disconnect();
		triedAt = performance.now();
		const remotes = openRemotes('screen');
		link = {remotes, close: remotes.close};
		const isCurrent = () => link?.remotes === remotes;
		let latest: Overview | undefined;
		async function onPiece({overview, problem}: Piece<'watch'>): Promise<void> {
			if (!isCurrent()) return;
			latest = overview ?? latest;
			if (problem) onRemoteProblem(problem);
			if (latest && (overview || !problem)) hear(latest);
			await pause(shortestRest);
		}
		remotes.call(machine, watch, {}, {onPiece, patience: minute}).catch(error => isCurrent() && onLoss(error));
	}

	connect();
	return {
		machine,
		readState: () => state,

		/** Refuses at once while there is no link. */
		requireLink(): Remotes {
			if (link && !state.outOfTouch) return link.remotes;
			if (!link && performance.now() - triedAt >= shortestDelay) connect();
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
