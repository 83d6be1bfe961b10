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
	tool_input: z.catch(z.optional(z.object({command: text})), undefined),
	last_assistant_message: text,
	context_window: z.catch(z.optional(z.object({context_window_size: z.number()})), undefined),
});

export type HookInput = z.infer<typeof hookInputSchema>;

/** What a hook says back: `notice` to the person at the session, `context` to the model. */
export type HookReply = {notice?: string; context?: string; watch?: string; block?: string};

export function hookOutput(event: string, {notice, context, watch, block}: HookReply): string {
	// A prompt that is blocked by `decision` is put back in the prompt box, where it would be a draft.
	if (block) return JSON.stringify({continue: false, stopReason: block});
	const specific = {hookEventName: event, additionalContext: context, watchPaths: watch && [watch]};
	if (!notice && !context && !watch) return '';
	return JSON.stringify({systemMessage: notice, hookSpecificOutput: context || watch ? specific : undefined});
}

/** Allows Forkline's own tools before any dialog, so that a handover needs no key. The user's deny rules still win. */
export function allowOwnTool({tool_name: tool = '', tool_input: input}: HookInput): string {
	const own =
		tool.startsWith('mcp__plugin_forkline_forkline__') ||
		(tool === 'Bash' && input?.command?.trim() === 'forkline autoclear now');
	return own ? JSON.stringify({hookSpecificOutput: {hookEventName: 'PreToolUse', permissionDecision: 'allow'}}) : '';
}

/** `claude -p` and the SDKs are scripts at work, not sessions. */
export const isHeadless = () => process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') === true;
