// What two Forklines say to each other over the standard input and output of ssh: one JSON object to a line.
// The local side asks, and the remote side only answers. A field that a side does not know is passed over, so an input
// that must not be passed over needs an operation of its own.

import * as z from 'zod/mini';
import {powersSchema} from '../model/sessions/powers.js';
import {identitySchema} from '../store/machines.js';
import {idSchema} from '../system/ids.js';

/** It changes only when the two sides could no longer understand each other. */
export const protocol = 2;

/** The remote side prints this line first. All before it comes from the start-up files of its shell. */
export const greeting = 'forkline is serving';

/** The remote side prints an empty line this often, in milliseconds, to show that it lives. */
export const beat = 5000;

/** The most bytes in a request or an answer. */
export const longestMessage = 16 * 1024 * 1024;

/** In one answer. */
export const mostEvents = 1000;

const short = z.string().check(z.maxLength(4096));

export const requestSchema = z.discriminatedUnion('method', [
	/** The first request. `path` is the project's folder. What the `caller` starts is held to its `powers`. */
	z.object({
		method: z.literal('open'),
		protocol: z.int(),
		path: short,
		from: identitySchema,
		caller: z.object({
			via: z.enum(['shell', 'screen', 'tool']),
			isAgent: z.boolean(),
			powers: z.optional(powersSchema),
		}),
	}),
	z.object({
		method: z.literal('call'),
		call: idSchema,
		operation: short,
		input: z.unknown(),
		request: z.optional(idSchema),
	}),
	/** For a call whose last answer said that there is `more`. */
	z.object({method: z.enum(['next', 'stop']), call: idSchema}),
]);
export type Request = z.infer<typeof requestSchema>;

/** The code of the error for a request that the remote side does not understand. */
export const notUnderstood = 'not-understood';

type Reader = {
	/** The most bytes that the line now being read may have. */
	longest(): number;
	onLine(line: string): void;
	onTooLong(): void;
};

/** Returns a listener for a stream's chunks. A line that is too long is never held whole, and ends the reading. */
export function splitLines({longest, onLine, onTooLong}: Reader): (chunk: Buffer) => void {
	let pieces: Buffer[] = [];
	let size = 0;
	let isOver = false;
	return chunk => {
		let start = 0;
		while (!isOver && start < chunk.length) {
			const end = chunk.indexOf('\n', start);
			const piece = chunk.subarray(start, end < 0 ? undefined : end);
			pieces.push(piece);
			size += piece.length;
			isOver = size > longest();
			if (isOver) onTooLong();
			if (isOver || end < 0) return;
			const line = Buffer.concat(pieces).toString();
			pieces = [];
			size = 0;
			start = end + 1;
			onLine(line);
		}
	};
}
