import * as z from 'zod/mini';
import {reveal} from '../../../text/printable.js';
import type {requestOperations} from '../../operations/requests.js';
import {flag, id, line, list, orNull, resultsOf} from './fields.js';

/** The user approves what is shown, so nothing is cut, and a control character is named and not replaced. */
const asked = z.pipe(
	z.string(),
	z.transform(value => value.replace(/(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, reveal)),
);

const question = z.object({
	question: asked,
	header: asked,
	multiSelect: flag,
	options: list(z.object({label: asked, description: asked, preview: z.optional(asked)}), 100),
});

export const requestView = z.object({id, tool: line, summary: line, questions: orNull(list(question, 100))});

const requestLine = z.object({kind: z.enum(['label', 'note', 'text', 'added', 'removed', 'kept']), text: asked});

const outcome = z.enum(['given', 'sent', 'answered', 'late']);

export const requestResults = resultsOf<typeof requestOperations>()({
	readRequest: z.extend(requestView, {lines: list(requestLine, 200_000)}),
	answerRequest: outcome,
	checkAnswer: outcome,
});
