import * as z from 'zod/mini';
import type {Question} from '../../model/requests/request.js';

export const requestInputSchema = z.object({
	cwd: z.string(),
	transcript_path: z.string(),
	tool_name: z.string(),
	tool_input: z.record(z.string(), z.unknown()),
	/** These two are there if a subagent asks. */
	agent_id: z.optional(z.string()),
	agent_type: z.optional(z.string()),
});

export type RequestInput = z.infer<typeof requestInputSchema>;

export const planTool = 'ExitPlanMode';
export const questionTool = 'AskUserQuestion';

const textOrEmpty = z.catch(z.string(), '');

const questionsSchema = z
	.array(
		z.object({
			question: z.string(),
			header: textOrEmpty,
			multiSelect: z.catch(z.boolean(), false),
			options: z.array(z.object({label: z.string(), description: textOrEmpty, preview: z.optional(z.string())})),
		}),
	)
	.check(z.minLength(1));

export function listQuestions({tool_name: tool, tool_input: input}: RequestInput): Question[] | null {
	return tool === questionTool ? (questionsSchema.safeParse(input.questions).data ?? null) : null;
}
