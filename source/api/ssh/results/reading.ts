import * as z from 'zod/mini';
import type {readingOperations} from '../../operations/reading.js';
import {amount, flag, id, line, list, orNull, resultsOf, text, time} from './fields.js';

const many = 200_000;

const file = z.object({
	path: line,
	from: orNull(line),
	status: line,
	modes: orNull(list(line, 10)),
	added: orNull(amount),
	removed: orNull(amount),
	lines: list(text, many),
	omitted: orNull(z.enum(['unread', 'binary', 'large', 'index-only'])),
});

const branchChanges = z.object({
	base: line,
	commits: list(z.object({id: line, at: time, subject: line})),
	commitCount: amount,
	files: list(file, many),
});

const said = {
	turn: amount,
	at: time,
	text,
	takenBack: z.optional(flag),
	role: z.enum(['message', 'handoff', 'summary', 'user', 'command', 'assistant']),
};

const form = z.enum([
	'message',
	'plan',
	'notes',
	'command',
	'answer',
	'mid-turn',
	'refusal',
	'agent-notes',
	'agent-prompt',
	'shell',
]);

const passages = list(
	z.object({...said, form: z.catch(z.optional(form), undefined), about: z.optional(text), session: z.optional(line)}),
	many,
);

const origin = z.object({
	speaker: line,
	kind: z.enum(['transcript', 'conversation', 'words', 'document']),
	handoff: orNull(id),
});

const piece = z.discriminatedUnion('type', [
	z.object({type: z.literal('opened'), origin}),
	z.object({type: z.literal('excerpt'), passages, isNumbered: flag}),
	z.object({type: z.literal('passages'), start: amount, passages, percent: amount}),
	z.object({type: z.literal('caught-up')}),
]);

const match = z.object({
	...said,
	session: orNull(line),
	sessionName: orNull(line),
	handoff: orNull(id),
	project: line,
	store: line,
});

const searchReport = z.object({
	matches: list(match),
	more: flag,
	warnings: list(line),
	read: orNull(z.object({done: amount, total: amount})),
	isDone: flag,
});

export const readingResults = resultsOf<typeof readingOperations>()({
	readDiff: z.object({name: line, dirty: amount, uncommitted: list(file, many), branch: orNull(branchChanges)}),
	pullConversation: z.nullable(piece),
	pullSearch: z.nullable(searchReport),
	closeStream: z.null(),
});
