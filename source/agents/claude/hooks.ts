import {basename} from 'node:path';
import * as z from 'zod/mini';
import {isReviewPath} from '../../model/reviews.js';
import {parseJson} from '../../system/files.js';
import {withKeychainAdvice} from '../../system/keychain.js';
import {commonFields, type HookEvent, type HookEventData, type HookReply, optionalText} from '../hooks.js';

const inputSchema = z.object({
	...commonFields,
	session_title: optionalText,
	tool_name: optionalText,
	agent_id: optionalText,
	prompt_id: optionalText,
	session_crons: z.catch(z.optional(z.array(z.unknown())), undefined),
	reason: optionalText,
	error: optionalText,
	tool_input: z.catch(z.optional(z.object({command: optionalText, file_path: optionalText})), undefined),
	last_assistant_message: optionalText,
	permission_mode: optionalText,
	effort: z.catch(z.optional(z.object({level: z.string()})), undefined),
	background_tasks: z.catch(z.optional(z.array(z.object({type: z.string(), description: optionalText}))), undefined),
	context_window: z.catch(z.optional(z.object({context_window_size: z.number()})), undefined),
});

type Input = z.infer<typeof inputSchema>;

function startCause({source}: Input) {
	if (source === 'fork') return 'branch';
	return (['startup', 'resume', 'clear', 'compact'] as const).find(cause => cause === source);
}

/** The tools that run unasked. The hook checks the name itself, since a live session keeps the matcher that it started with. */
export const allowedTools =
	/^mcp__plugin_forkline_forkline__(handover_put|handover_get|recall|list_sessions|send_message|work_item)$/;

function isOwnTool({tool_name: tool = '', tool_input: input}: Input): boolean {
	if (tool === 'Bash') return input?.command?.trim() === 'forkline autoclear now';
	return tool === 'Read' ? isReviewPath(input?.file_path ?? '') : allowedTools.test(tool);
}

function endedBy({reason}: Input) {
	if (reason === 'clear' || reason === 'resume') return 'switch';
	return reason === 'other' ? 'lost' : 'user';
}

const listBackground = ({background_tasks: tasks = []}: Input) =>
	tasks.map(({type, description = ''}) => ({type, description: description.slice(0, 100)}));

function translate(input: Input): HookEventData {
	switch (input.hook_event_name) {
		// A subagent's conversation is compacted by itself.
		case 'SessionStart':
			return input.agent_id ? {kind: 'other'} : {kind: 'started', cause: startCause(input)};
		case 'PreCompact':
			return {kind: input.agent_id ? 'other' : 'compacting'};
		case 'UserPromptSubmit':
			return {kind: 'prompted', prompt: input.prompt ?? ''};
		case 'PreToolUse':
			return {kind: 'tool', isOwn: isOwnTool(input)};
		case 'PermissionRequest':
			return {
				kind: 'request',
				waitingFor: input.tool_name === 'AskUserQuestion' ? 'a question' : `permission: ${input.tool_name}`,
			};
		case 'Stop':
			return {
				kind: 'stopped',
				reply: input.last_assistant_message,
				window: input.context_window?.context_window_size,
				background: listBackground(input),
				permissionMode: input.permission_mode,
				effort: input.effort?.level,
				prompt: input.prompt_id,
				hasSchedule: Boolean(input.session_crons?.length),
			};
		case 'StopFailure':
			return {
				kind: 'failed',
				error: withKeychainAdvice(input.last_assistant_message || input.error || 'the turn failed'),
				signedOut: input.error === 'authentication_failed',
				outOfQuota: input.error === 'rate_limit' || input.error === 'billing_error',
			};
		case 'CwdChanged':
			return {kind: 'changed-folder'};
		case 'SessionEnd':
			return {kind: 'ended', by: endedBy(input)};
		default:
			return {kind: 'other'};
	}
}

export function decode(text: string): HookEvent | undefined {
	const {CLAUDE_CODE_ENTRYPOINT: entry, CLAUDE_PID: pid, CLAUDE_PROJECT_DIR: folder, CLAUDE_JOB_DIR: job} = process.env;
	const input = parseJson(text, inputSchema);
	// `claude -p` and the SDKs are scripts at work, not sessions.
	if (!input || entry?.startsWith('sdk')) return undefined;
	return {
		...translate(input),
		name: input.hook_event_name,
		conversation: {id: input.session_id, transcript: input.transcript_path},
		title: input.session_title,
		cwd: input.cwd,
		pid: Number(pid) || undefined,
		projectFolder: folder || undefined,
		job: job ? basename(job) : undefined,
	};
}

export function encode({name}: HookEvent, {notice, context, watch, block, allow}: HookReply): string {
	// A prompt that is blocked by `decision` is put back in the prompt box, where it would be a draft.
	if (block) return JSON.stringify({continue: false, stopReason: block});
	// The user's deny rules still win over this.
	if (allow) return JSON.stringify({hookSpecificOutput: {hookEventName: name, permissionDecision: 'allow'}});
	if (!context && !watch) return notice ? JSON.stringify({systemMessage: notice}) : '';
	const forModel = {hookEventName: name, additionalContext: context, watchPaths: watch};
	return JSON.stringify({systemMessage: notice, hookSpecificOutput: forModel});
}
