// What two Forklines say to each other over the standard input and output of ssh: one JSON object to a line.
// The near side asks, and the far side only answers. A field that a side does not know is passed over, so an input
// that must not be passed over needs an operation of its own.
import * as z from 'zod/mini';
import {identitySchema} from '../../store/machines.js';
import {terminalRequestSchema, terminalSchema} from './terminal-request.js';

/** It changes only when the two sides could no longer understand each other. */
export const protocol = 1;

/** The far side prints this line first. All before it comes from the start-up files of its shell. */
export const greeting = 'forkline is serving';

/** The far side prints an empty line this often, in milliseconds, to show that it lives. */
export const beat = 5000;

/** The most bytes in a request or an answer. */
export const longestMessage = 16 * 1024 * 1024;

const short = z.string().check(z.maxLength(4096));

export const requestSchema = z.discriminatedUnion('method', [
	/** The first request. `path` is the project's folder. */
	z.object({method: z.literal('open'), protocol: z.int(), path: short, from: identitySchema}),
	z.object({method: z.literal('inspect')}),
	z.object({method: z.literal('overview'), recentOnly: z.optional(z.boolean())}),
	/** Answered once there is news, or after a while with none. `isFirst` asks for the overview even if it is unchanged. */
	z.object({method: z.literal('watch'), isFirst: z.boolean()}),
	z.object({method: z.literal('unwatch')}),
	z.object({method: z.literal('isAtPrompt'), session: short}),
	z.object({method: z.literal('ticket'), request: terminalRequestSchema, terminal: terminalSchema}),
	z.object({method: z.literal('call'), operation: short, input: z.unknown()}),
]);
export type Request = z.infer<typeof requestSchema>;

/** The code of the error for a request that the far side does not understand. */
export const notUnderstood = 'not-understood';
