// What two Forklines say to each other over the standard input and output of ssh: one JSON object to a line.
import * as z from 'zod/mini';
import {identitySchema} from '../../store/machines.js';

/** It changes only when the two sides could no longer understand each other. */
export const protocol = 1;

/** The far side prints this line first. All before it comes from the start-up files of its shell. */
export const greeting = 'forkline is serving';

export const requestSchema = z.discriminatedUnion('method', [
	/** The first request. `path` is the project's folder. */
	z.object({method: z.literal('open'), protocol: z.int(), path: z.string(), from: identitySchema}),
	z.object({method: z.literal('overview')}),
	z.object({method: z.literal('watch'), on: z.boolean()}),
	z.object({method: z.literal('isAtPrompt'), session: z.string()}),
	z.object({method: z.literal('call'), operation: z.string(), input: z.unknown()}),
]);
export type Request = z.infer<typeof requestSchema>;

export const openedSchema = z.object({version: z.string(), root: z.string(), machine: identitySchema});
export type Opened = z.infer<typeof openedSchema>;

const errorSchema = z.object({code: z.string(), message: z.string(), hint: z.string()});

export const replySchema = z.union([
	z.object({id: z.int(), error: errorSchema}),
	z.object({id: z.int(), result: z.unknown()}),
	z.object({event: z.unknown()}),
]);
