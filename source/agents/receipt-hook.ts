// The hook of an agent that tells Forkline one thing: that a prompt has arrived.
import * as z from 'zod/mini';
import {runtimePath} from '../store/runtime.js';
import {parseJson} from '../system/files.js';
import {settingsHome, stateHome} from '../system/home.js';
import {quoteForShell} from '../text/template.js';
import type {HookEvent} from './hook-event.js';

/** These agents take a hook as a line for a shell. It holds Forkline's own paths alone, and is the same for every session. */
export const receiptCommand = () =>
	[runtimePath('node'), runtimePath('current', 'hook.cjs'), 'receipt', stateHome(), settingsHome()]
		.map(quoteForShell)
		.join(' ');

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
