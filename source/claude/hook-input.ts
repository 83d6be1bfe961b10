import * as z from 'zod/mini';

const text = z.catch(z.optional(z.string()), undefined);

export const hookInputSchema = z.object({
	hook_event_name: z.string(),
	session_id: z.string(),
	cwd: z.string(),
	transcript_path: text,
	source: text,
	session_title: text,
	prompt: text,
	tool_name: text,
	reason: text,
	error: text,
});

export type HookInput = z.infer<typeof hookInputSchema>;

/** What a hook says back: `notice` to the person at the session, `context` to the model. */
export type HookReply = {notice?: string; context?: string; watch?: string};

export function hookOutput(event: string, {notice, context, watch}: HookReply): string {
	const specific = {hookEventName: event, additionalContext: context, watchPaths: watch && [watch]};
	if (!notice && !context && !watch) return '';
	return JSON.stringify({systemMessage: notice, hookSpecificOutput: context || watch ? specific : undefined});
}

/** `claude -p` and the SDKs are scripts at work, not sessions. */
export const isHeadless = () => process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') === true;
