import * as z from 'zod/mini';
import {parseJson} from '../../system/files.js';
import {commonFields, type HookEvent, type HookEventData, type HookReply, optionalText} from '../hooks.js';

const inputSchema = z.object({
	...commonFields,
	agent_id: optionalText,
	tool_name: optionalText,
	last_assistant_message: optionalText,
});

type Input = z.infer<typeof inputSchema>;

/** `/new` calls itself a start-up. In a process that has held another conversation, that is a clear. */
function startCause({source}: Input) {
	if (source === 'fork') return 'branch';
	return source === 'resume' || source === 'compact' ? source : 'clear';
}

function translate(input: Input): HookEventData {
	switch (input.hook_event_name) {
		case 'SessionStart':
			return {kind: 'started', cause: startCause(input), isPrompted: true};
		case 'UserPromptSubmit':
			return {kind: 'prompted', prompt: input.prompt ?? ''};
		// It is set only for the tool that asks the user.
		case 'PreToolUse':
			return {kind: 'request', waitingFor: 'a question'};
		case 'PermissionRequest':
			return {kind: 'request', waitingFor: `permission: ${input.tool_name}`};
		case 'PostToolUse':
			return {kind: 'went-on'};
		case 'Stop':
			return {kind: 'stopped', reply: input.last_assistant_message, background: []};
		case 'Interrupt':
			return {kind: 'interrupted'};
		// No signal fires this. It is the end of a conversation, which a process may outlive.
		case 'SessionEnd':
			return {kind: 'leaving'};
		default:
			return {kind: 'other'};
	}
}

export function decode(text: string): HookEvent | undefined {
	const input = parseJson(text, inputSchema);
	if (!input) return undefined;
	const data = translate(input);
	// A subagent's dialog holds up the session. Its prompts and turns are its own.
	if (input.agent_id && data.kind !== 'request' && data.kind !== 'went-on') return undefined;
	return {
		...data,
		name: input.hook_event_name,
		conversation: {id: input.session_id, transcript: input.transcript_path},
		cwd: input.cwd,
	};
}

/** Codex shows a message as a prompt, so a notice of it is left out. */
export function encode({name}: HookEvent, {context}: HookReply): string {
	return context ? JSON.stringify({hookSpecificOutput: {hookEventName: name, additionalContext: context}}) : '';
}
