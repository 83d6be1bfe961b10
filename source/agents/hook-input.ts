// What the hooks of Claude Code, Codex and Gemini all get on standard input.
import * as z from 'zod/mini';

/** A field of another type counts as absent. */
export const optionalText = z.catch(z.optional(z.string()), undefined);

export const commonFields = {
	hook_event_name: z.string(),
	session_id: z.string(),
	cwd: z.string(),
	transcript_path: optionalText,
	source: optionalText,
	prompt: optionalText,
};
