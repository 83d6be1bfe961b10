// The hook of an agent that tells Forkline one thing: that a prompt has arrived.
import * as z from 'zod/mini';
import {parseJson} from '../system/files.js';
import type {HookEvent} from './hooks.js';

const inputSchema = z.object({
	hook_event_name: z.string(),
	session_id: z.string(),
	cwd: z.string(),
	prompt: z.string(),
});

export function decode(text: string): HookEvent | undefined {
	const input = parseJson(text, inputSchema);
	if (!input) return undefined;
	const {hook_event_name: name, session_id: id, cwd, prompt} = input;
	return {kind: 'prompted', name, conversation: {id}, cwd, prompt};
}

export const encode = () => '';
