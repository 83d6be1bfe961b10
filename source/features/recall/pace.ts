import {setImmediate} from 'node:timers/promises';

/** Milliseconds of work between two rests. */
const timeSlice = 8;

/** Lets long reading share a process with a screen: it gives way to keys and frames, and can be cancelled. */
export class Pace {
	private restedAt = performance.now();

	constructor(private readonly signal: AbortSignal) {}

	get isDue(): boolean {
		return this.signal.aborted || performance.now() - this.restedAt >= timeSlice;
	}

	throwIfCancelled(): void {
		this.signal.throwIfAborted();
	}

	/** Gives way if a rest is due. It throws once the work is cancelled. */
	async rest(): Promise<void> {
		if (!this.isDue) return;
		await setImmediate();
		this.throwIfCancelled();
		this.restedAt = performance.now();
	}
}
