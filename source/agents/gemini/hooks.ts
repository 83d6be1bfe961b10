import {closeSync, openSync} from 'node:fs';
import * as z from 'zod/mini';
import {withoutFirstLine} from '../../model/handoffs/first-line.js';
import {attempt, parseJson} from '../../system/files.js';
import {readParentPid} from '../../system/process.js';
import {commonFields, type HookEvent, type HookEventData, type HookReply, optionalText} from '../hooks.js';
import {find} from './transcript/files.js';
import {readLastStep} from './transcript/steps.js';
import {promptVariable, runVariable} from './variables.js';

const inputSchema = z.object({
	...commonFields,
	reason: optionalText,
	notification_type: optionalText,
	details: z.catch(z.optional(z.object({type: optionalText, toolName: optionalText})), undefined),
});

type Input = z.infer<typeof inputSchema>;

const dialogs = new Map([
	['ask_user', 'a question'],
	['exit_plan_mode', 'approval of a plan'],
	['exec', 'permission: Shell'],
	['edit', 'permission: Edit'],
]);

function describeDialog({details = {}}: Input): string {
	return dialogs.get(details.type ?? '') ?? `permission: ${details.toolName ?? 'a tool'}`;
}

function translateStart({source}: Input): HookEventData | undefined {
	// This hook runs beside that of the first prompt, and would undo its report if it came second.
	if (source === 'startup' && process.env[promptVariable]) return undefined;
	return {kind: 'started', cause: (['startup', 'resume', 'clear'] as const).find(cause => cause === source)};
}

/** The hook is the same for a turn that failed, and joins all of a turn's replies. The transcript tells more. */
function translateTurnEnd({transcript_path: path}: Input): HookEventData {
	const step = path ? attempt(() => readLastStep(path)) : undefined;
	if (step?.kind === 'error') return {kind: 'failed', error: step.text, signedOut: false, outOfQuota: step.outOfQuota};
	return {kind: 'stopped', reply: step?.kind === 'reply' ? step.text : undefined, background: []};
}

/** The reason is also `exit` when Gemini's terminal is lost, which the user did not ask for. */
function translateEnd({reason}: Input): HookEventData | undefined {
	const terminal = reason === 'exit' ? attempt(() => openSync('/dev/tty', 'r')) : undefined;
	if (terminal === undefined) return undefined;
	closeSync(terminal);
	return {kind: 'leaving'};
}

function translate(input: Input): HookEventData | undefined {
	switch (input.hook_event_name) {
		case 'SessionStart':
			return translateStart(input);
		case 'BeforeAgent':
			return {
				kind: 'prompted',
				prompt: input.prompt ?? '',
				sender: process.env[promptVariable] ? process.ppid : undefined,
			};
		case 'Notification':
			if (input.notification_type !== 'ToolPermission') return undefined;
			return {kind: 'request', waitingFor: describeDialog(input)};
		case 'AfterTool':
			return {kind: 'went-on'};
		case 'AfterAgent':
			return translateTurnEnd(input);
		case 'SessionEnd':
			return translateEnd(input);
		default:
			return undefined;
	}
}

/** Gemini works in a child process, which it marks with this variable, and replaces whenever it restarts. */
const findLastingPid = () => (process.env.GEMINI_CLI_NO_RELAUNCH ? readParentPid(process.ppid) : undefined);

/** What a session starts inherits its variables, and may be another Gemini. */
const isLaunchedSession = ({env} = process) =>
	env[runVariable] !== undefined && env[runVariable] === env.FORKLINE_RUN && !env.GEMINI_CLI_IN_SHELL;

export function decode(text: string): HookEvent | undefined {
	const input = isLaunchedSession() ? parseJson(text, inputSchema) : undefined;
	const data = input && translate(input);
	if (!input || !data) return undefined;
	const named = {id: input.session_id, transcript: input.transcript_path || undefined};
	const conversation = input.source === 'resume' ? {...named, transcript: find(named)} : named;
	return {...data, name: input.hook_event_name, conversation, cwd: input.cwd, pid: findLastingPid()};
}

const readingHint =
	'read_file may refuse the handoff document and the files that it names, as ignored by git or outside the workspace. If it does, read them with cat or grep in the shell.';

export function encode(event: HookEvent, {notice, context, block, goOn}: HookReply): string {
	// To deny a prompt keeps it from the model. To deny a turn's end sends the reason as the next prompt.
	const reason = block ?? goOn;
	if (reason) return JSON.stringify({decision: 'deny', reason});
	const isFirstLine = event.kind === 'prompted' && withoutFirstLine(event.prompt) !== event.prompt;
	const additionalContext = [context, isFirstLine && readingHint].filter(Boolean).join('\n\n');
	if (additionalContext) return JSON.stringify({hookSpecificOutput: {hookEventName: event.name, additionalContext}});
	// Gemini has shown a message already, as the reason why its turn went on.
	return notice && event.kind !== 'prompted' ? JSON.stringify({systemMessage: notice}) : '';
}
