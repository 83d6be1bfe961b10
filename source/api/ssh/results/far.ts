import * as z from 'zod/mini';
import type {farOperations} from '../../operations/far.js';
import {line, list, orNull, raw, resultsOf, text} from './fields.js';
import {messageView} from './views.js';

const message = z.extend(messageView, {toName: line});

const refusal = orNull(z.object({code: line, message: text, hint: line}));

const taken = z.object({message: orNull(message), refusal});

export const farResults = resultsOf<typeof farOperations>()({
	takeMessage: taken,
	awaitMessage: taken,
	readMessages: z.object({messages: list(message, 20_000), addressees: list(line)}),
	matchMessage: z.nullable(message),
	holdToPowers: z.null(),
	catchUp: z.null(),
	pullCommand: z.object({
		output: raw(1_000_000),
		remarks: list(line),
		error: refusal,
		question: orNull(z.object({text: line, key: raw(100)})),
		exitCode: z.nullable(z.int()),
	}),
});
