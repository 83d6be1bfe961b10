import * as z from 'zod/mini';
import type {attentionOperations} from '../../operations/attention.js';
import type {sessionOperations} from '../../operations/sessions.js';
import type {startingOperations} from '../../operations/starting.js';
import {hint, id, line, list, localOnly, orNull, resultsOf, screenRow, table, text} from './fields.js';
import {sessionView} from './views.js';

const named = z.object({id, name: line});

const start = z.extend(named, {state: z.enum(['up', 'silent', 'held']), dialog: orNull(text), limits: list(line)});

export const sessionResults = resultsOf<
	typeof sessionOperations & typeof startingOperations & typeof attentionOperations
>()({
	listSessions: list(sessionView, 20_000),
	refreshIfRunning: z.null(),
	newSession: start,
	stopSession: named,
	resumeSession: start,
	resumeAll: z.object({resumed: list(start), failures: list(z.object({session: line, message: text, hint}))}),
	renameSession: named,
	hideSession: named,
	planForgetting: z.object({
		session: named,
		handoffs: list(z.object({id, path: line})),
		messages: z.number(),
		kept: z.object({transcripts: list(line), documents: list(line), branches: list(line)}),
	}),
	forgetSession: z.null(),
	captureScreen: z.nullable(list(screenRow)),
	readLastReply: z.nullable(line),
	markSeen: z.null(),
	readChoices: table(line, text, 100),
	rememberChoices: z.null(),
	prepareShell: localOnly,
	addProject: localOnly,
});
