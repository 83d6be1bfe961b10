import {join} from 'node:path';
import * as z from 'zod/mini';
import type {FactOf} from '../../store/log.js';
import {appendRecords} from '../../store/log-lines.js';
import {idSchema} from '../../system/ids.js';
import {answerPositionSchema, answerSchema} from './request.js';

export const answerFacts = {
	/** The user gave it. Its texts are redacted. */
	'answer.given': () => ({
		request: idSchema,
		session: idSchema,
		tool: z.string(),
		summary: z.string(),
		answer: answerSchema,
		from: z.string(),
	}),
	/** The hook handed it to the agent. */
	'answer.sent': () => ({request: idSchema, place: answerPositionSchema}),
	/** The conversation shows it. */
	'answer.confirmed': () => ({request: idSchema}),
	/** The dialog had been settled in another way. */
	'answer.late': () => ({request: idSchema}),
};

export type AnswerFact = FactOf<typeof answerFacts>;

export const answerLogPath = (store: string) => join(store, 'answers.jsonl');

export const recordAnswer = (store: string, fact: AnswerFact) => appendRecords(answerLogPath(store), [fact]);
