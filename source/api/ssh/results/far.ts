import * as z from 'zod/mini';
import type {farOperations} from '../../operations/far.js';
import {line, list, orNull, resultsOf, text} from '../fields.js';
import {messageView} from './views.js';

const message = z.extend(messageView, {toName: line});

const taken = z.object({message: orNull(message), refusal: orNull(z.object({code: line, message: text, hint: line}))});

export const farResults = resultsOf<typeof farOperations>()({
	takeMessage: taken,
	awaitMessage: taken,
	readMessages: z.object({messages: list(message, 20_000), addressees: list(line)}),
	matchMessage: z.nullable(message),
});
