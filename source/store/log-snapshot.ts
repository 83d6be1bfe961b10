import * as z from 'zod/mini';
import {build} from '../build.js';
import {attempt, readJson, readRange, remove, writeWhole} from '../system/files.js';

export type Reading<State> = {inode: number; offset: number; lines: number; damaged: number[]; state: State};

// The state was checked record by record when it was folded, by this same build.
const snapshotSchema = z.object({
	build: z.literal(build),
	tail: z.string(),
	reading: z.object({
		inode: z.number(),
		offset: z.number(),
		lines: z.number(),
		damaged: z.array(z.number()),
		state: z.looseObject({}),
	}),
});

/** `recent` is a small part of the whole, for a reader that cannot wait. */
type Kind = 'whole' | 'recent';

const snapshotPath = (log: string, kind: Kind) => `${log}.${kind}.snapshot`;

export function dropSnapshots(log: string): void {
	for (const kind of ['whole', 'recent'] as const) remove(snapshotPath(log, kind));
}

const readTail = (log: string, offset: number) => readRange(log, Math.max(0, offset - 128), offset).toString('base64');

/** A snapshot is a cache: it counts only for the build that made it, and while the log still ends as it did. */
export function loadSnapshot<State>(log: string, kind: Kind): Reading<State> | undefined {
	const snapshot = readJson(snapshotPath(log, kind), snapshotSchema);
	if (!snapshot || snapshot.tail !== readTail(log, snapshot.reading.offset)) return undefined;
	return snapshot.reading as Reading<State>;
}

export function saveSnapshot<State>(log: string, kind: Kind, reading: Reading<State>): void {
	attempt(() =>
		writeWhole(snapshotPath(log, kind), JSON.stringify({build, tail: readTail(log, reading.offset), reading})),
	);
}
