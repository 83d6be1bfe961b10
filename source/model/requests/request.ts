import * as z from 'zod/mini';

const optionSchema = z.object({label: z.string(), description: z.string(), preview: z.optional(z.string())});

export const questionSchema = z.object({
	question: z.string(),
	header: z.string(),
	multiSelect: z.boolean(),
	options: z.array(optionSchema),
});

export type Question = z.infer<typeof questionSchema>;

/** `choices` has a list for each question: the labels that were chosen, or the user's own words. */
export const answerSchema = z.discriminatedUnion('kind', [
	z.object({kind: z.literal('allow')}),
	z.object({kind: z.literal('deny'), reason: z.optional(z.string())}),
	z.object({kind: z.literal('choose'), choices: z.array(z.array(z.string()))}),
]);

export type Answer = z.infer<typeof answerSchema>;

/** Where a conversation will show what came of an answer: from an offset on, at one of some tool calls. */
export const answerPlaceSchema = z.object({transcript: z.string(), offset: z.number(), calls: z.array(z.string())});

export type AnswerPlace = z.infer<typeof answerPlaceSchema>;
