// A call from one process to another, over a link or to the screen's child. The caller asks for each remark and piece,
// so the other side can neither flood it nor get ahead of it.

import {setTimeout as pause} from 'node:timers/promises';
import {ForklineError} from '../errors.js';
import {Hint, type Part, toHint} from '../hints.js';
import type {Listener} from '../operation.js';
import {mostEvents} from './protocol.js';

export type CallEvent = {remark: readonly Part[]} | {progress: string; heading?: string} | {piece: unknown};

/** How a call stands: what it has told since the last answer, and its result unless there is `more`. */
export type Progress = {events?: CallEvent[]; more?: boolean; result?: unknown};

/** A result that follows a remark within this many milliseconds goes with it, which saves a round trip. */
const gatheringTime = 50;
const mostCalls = 100;

class RunningCall {
	private readonly stopping = new AbortController();
	private readonly outcome: Promise<unknown>;
	private isOver = false;
	private wake = () => {};
	/** A piece has `resume`. It waits for its answer to go, and for the caller to ask again after that. */
	private unsent: {event: CallEvent; resume?: () => void}[] = [];
	private sent: typeof this.unsent = [];

	constructor(run: (listener: Listener<unknown>) => Promise<unknown>) {
		this.outcome = run({
			signal: this.stopping.signal,
			onRemark: text => this.add({remark: toHint(text).parts}),
			onProgress: (progress, heading) => {
				this.unsent = this.unsent.filter(({event}) => !('progress' in event) || event.heading !== heading);
				this.add({progress, heading});
			},
			onPiece: piece => (this.stopping.signal.aborted ? undefined : new Promise<void>(go => this.add({piece}, go))),
		});
		void this.settled().then(() => {
			this.isOver = true;
			this.wake();
		});
	}

	private settled = () => this.outcome.catch(() => undefined);

	private add(event: CallEvent, resume?: () => void): void {
		this.unsent.push({event, resume});
		this.wake();
	}

	/** An error is thrown only once all that came before it has been told. */
	async next(): Promise<Progress> {
		for (const {resume} of this.sent.splice(0)) resume?.();
		if (this.unsent.length === 0 && !this.isOver) await new Promise<void>(resolve => (this.wake = resolve));
		if (!this.unsent.some(({resume}) => resume))
			await Promise.race([this.settled(), pause(gatheringTime, null, {ref: false})]);
		this.sent = this.unsent.splice(0, mostEvents);
		const events = this.sent.map(({event}) => event);
		if (!this.isOver || this.unsent.length > 0) return {events, more: true};
		return this.outcome.then(
			result => ({events, result: result ?? null}),
			error => (events.length > 0 ? {events, more: true} : Promise.reject(error)),
		);
	}

	stop(): void {
		this.stopping.abort();
		for (const {resume} of [...this.sent, ...this.unsent]) resume?.();
	}
}

/** The side that answers. */
export function trackCalls() {
	const running = new Map<string, RunningCall>();

	async function next(id: string): Promise<Progress> {
		const found = running.get(id);
		if (!found) throw new ForklineError('unreachable', 'the link was lost while that ran', 'try again');
		let progress: Progress | undefined;
		try {
			progress = await found.next();
			return progress;
		} finally {
			if (!progress?.more) running.delete(id);
		}
	}

	async function stop(id: string): Promise<Progress> {
		running.get(id)?.stop();
		running.delete(id);
		return {};
	}

	return {
		next,
		stop,
		async start(id: string, run: (listener: Listener<unknown>) => Promise<unknown>): Promise<Progress> {
			if (running.size >= mostCalls) throw new ForklineError('busy', 'too much is being asked at once', 'try again');
			running.set(id, new RunningCall(run));
			return next(id);
		},
		/** For when the caller has gone. Only what reads is cut short by it. */
		stopAll(): void {
			for (const id of running.keys()) void stop(id);
		},
	};
}

/** The side that asks. It tells the listener each event, and returns the result. */
export async function followCall<Piece>(
	ask: (method: 'call' | 'next' | 'stop') => Promise<Progress>,
	{signal, onRemark, onProgress, onPiece}: Listener<Piece> = {},
): Promise<unknown> {
	signal?.throwIfAborted();
	const stop = () => void ask('stop').catch(() => undefined);
	signal?.addEventListener('abort', stop);
	try {
		for (let progress = await ask('call'); ; progress = await ask('next')) {
			for (const event of progress.events ?? []) {
				signal?.throwIfAborted();
				if ('remark' in event) onRemark?.(new Hint(event.remark));
				else if ('progress' in event) onProgress?.(event.progress, event.heading);
				else await onPiece?.(event.piece as Piece);
			}
			if (!progress.more) return progress.result;
			signal?.throwIfAborted();
		}
	} catch (error) {
		// If this side has failed, the other would hold the call for as long as the link lasts.
		if (!signal?.aborted) stop();
		signal?.throwIfAborted();
		throw error;
	} finally {
		signal?.removeEventListener('abort', stop);
	}
}
