// An operation has one result, so long reading is asked for piece by piece, under a name that the caller makes up.

import {ForklineError} from '../errors.js';

type Stream<Piece> = {pieces: Promise<AsyncGenerator<Piece>>; cancel: AbortController};

const mostOpen = 100;

const everyKind: Streams<unknown>[] = [];

/** For when the caller has gone, and so will close none. */
export const closeAllStreams = () => Promise.allSettled(everyKind.map(streams => streams.closeAll()));

export class Streams<Piece> {
	private readonly open = new Map<string, Stream<Piece>>();

	constructor() {
		everyKind.push(this);
	}

	/** The next piece of a stream, which is started if its name is new. It is `null` after the last. */
	async pull(name: string, start: (signal: AbortSignal) => Promise<AsyncGenerator<Piece>>): Promise<Piece | null> {
		let stream = this.open.get(name);
		if (!stream) {
			if (this.open.size >= mostOpen) throw new ForklineError('busy', 'too much is being read at once', 'try again');
			const cancel = new AbortController();
			stream = {pieces: start(cancel.signal), cancel};
			this.open.set(name, stream);
		}
		const next = await (await stream.pieces).next();
		// Fields that are undefined are no part of JSON.
		return next.done ? null : JSON.parse(JSON.stringify(next.value));
	}

	/** Cancels a stream's work, and closes its files. */
	async close(name: string): Promise<void> {
		const stream = this.open.get(name);
		this.open.delete(name);
		stream?.cancel.abort();
		await (await stream?.pieces)?.return(undefined);
	}

	async closeAll(): Promise<void> {
		await Promise.allSettled([...this.open.keys()].map(name => this.close(name)));
	}
}
