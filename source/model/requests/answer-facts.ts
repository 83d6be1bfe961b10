import {join} from 'node:path';
import * as z from 'zod/mini';
import {appendRecords} from '../../store/log-lines.js';
import {idSchema} from '../../system/ids.js';
import {answerPlaceSchema, answerSchema} from './request.js';

export const answerFacts = [
	/** The user gave it. Its texts are redacted. */
	z.object({
		type: z.literal('answer.given'),
		request: idSchema,
		session: idSchema,
		tool: z.string(),
		summary: z.string(),
		answer: answerSchema,
		from: z.string(),
	}),
	/** The hook handed it to the agent. */
	z.object({type: z.literal('answer.sent'), request: idSchema, place: answerPlaceSchema}),
	/** The conversation shows it. */
	z.object({type: z.literal('answer.confirmed'), request: idSchema}),
	/** The dialog had been settled in another way. */
	z.object({type: z.literal('answer.late'), request: idSchema}),
] as const;

export type AnswerFact = z.infer<(typeof answerFacts)[number]>;

export const answerLogPath = (store: string) => join(store, 'answers.jsonl');

export const recordAnswer = (store: string, fact: AnswerFact) => appendRecords(answerLogPath(store), [fact]);
