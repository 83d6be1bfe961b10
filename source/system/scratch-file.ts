import {randomUUID} from 'node:crypto';
import {closeSync, openSync, readSync, unlinkSync, writeSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';

export type Extent = {start: number; length: number};

/** Holds what is too much for memory. It has no name, so nothing else can open it and nothing is left of it. */
export class ScratchFile {
	private readonly file: number;
	private size = 0;
	private buffer = Buffer.alloc(0);

	constructor() {
		const path = join(tmpdir(), `forkline-${randomUUID()}`);
		this.file = openSync(path, 'wx+', 0o600);
		unlinkSync(path);
	}

	add(text: string): Extent {
		const bytes = Buffer.from(text);
		const start = this.size;
		for (let done = 0; done < bytes.length; ) done += writeSync(this.file, bytes, done, undefined, start + done);
		this.size += bytes.length;
		return {start, length: bytes.length};
	}

	/** The bytes last until the next read. */
	read({start, length}: Extent): Buffer {
		if (this.buffer.length < length) this.buffer = Buffer.allocUnsafe(length);
		return this.buffer.subarray(0, readSync(this.file, this.buffer, 0, length, start));
	}

	close(): void {
		closeSync(this.file);
	}
}
