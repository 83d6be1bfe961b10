// Checks, before the model is called, that a scribe can only read.
import * as z from 'zod/mini';
import {matchesAny} from '../scribe-process.js';
import type {EventOf, ScribeProcess} from './scribe-process.js';

/** Taking a tool away would change the request, so the others stay and are refused. */
export const readingTools = ['Read', 'Grep', 'Glob'];

/** No rule can refuse this tool or take it away. All that it does is end the scribe's own conversation. */
const endingTool = 'EndConversation';

/** Claude Code's other tools. An ask rule holds for each, and in the scribe's mode a question is a refusal. */
const refusedTools = `Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList DesignSync Edit EnterPlanMode
	EnterWorktree ExitPlanMode ExitWorktree LSP ListAgents ListMcpResourcesTool McpTaskCheck Monitor NotebookEdit
	PowerShell PushNotification ReadMcpResourceDirTool ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup
	SendMessage SendUserFile SendUserMessage ShareOnboardingGuide Skill Task TaskCreate TaskGet TaskList TaskOutput
	TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write`.split(/\s+/);

/**
 * A rule cannot say "all but these", and a tool may appear after the tools were checked, as when a server connects.
 * So any name is refused that has a letter which no reading tool has.
 */
const otherNames = [...'abcdefghijklmnopqrstuvwxyz']
	.filter(letter => !readingTools.join('').toLowerCase().includes(letter))
	.flatMap(letter => [`*${letter}*`, `*${letter.toUpperCase()}*`]);

export const refusalRules = [...refusedTools.filter(name => name !== 'Task'), 'mcp__*', ...otherNames];

const isHarmless = (tool: string) => readingTools.includes(tool) || tool === endingTool;

const isKnown = (tool: string) => isHarmless(tool) || refusedTools.includes(tool) || tool.startsWith('mcp__');

const areAllHarmless = (tools: readonly string[]) => tools.every(isHarmless);

const areAllKnown = (tools: readonly string[]) => tools.every(isKnown);

type Start = Extract<EventOf<'system'>, {subtype: 'init'}>;

const safeSettingsSchema = z.object({
	effective: z.object({
		disableAllHooks: z.literal(true),
		sandbox: z.object({autoAllowBashIfSandboxed: z.literal(false)}),
	}),
});

const rulesSchema = z.object({
	state: z.object({
		managedOnly: z.literal(false),
		rules: z.array(z.object({behavior: z.string(), rule: z.string()})),
	}),
});

/** An organisation's policy can overrule the scribe's settings, and so Claude Code is asked which are in force. */
async function checkRefusalsHold(scribe: ScribeProcess): Promise<boolean> {
	const settings = safeSettingsSchema.safeParse(await scribe.inquire('get_settings'));
	const rules = rulesSchema.safeParse(await scribe.inquire('list_permission_rules')).data?.state.rules ?? [];
	const asked = new Set(rules.filter(({behavior}) => behavior === 'ask').map(({rule}) => rule));
	return settings.success && refusalRules.every(rule => asked.has(rule));
}

const hooksSchema = z.object({
	hooks: z.array(
		z.object({
			event: z.string(),
			matcher: z.nullish(z.string()),
			pluginName: z.nullish(z.string()),
			disabled: z.optional(z.boolean()),
		}),
	),
	/** Of settings files that a headless Claude Code leaves out without a word. */
	errors: z.optional(z.array(z.unknown())),
});

/** The source's reads may be limited by what the scribe lacks: a hook, or the rules of a file that has an error. */
export async function checkReadsAreAsLimited(scribe: ScribeProcess): Promise<boolean> {
	const listing = hooksSchema.safeParse(await scribe.inquire('get_hooks_listing')).data;
	if (!listing || listing.errors?.length) return false;
	const onTools = listing.hooks.filter(({event, disabled}) => disabled && /^(Pre|Post)ToolUse$/.test(event));
	// Forkline's own hook on reading only ever allows.
	return !onTools.some(
		({matcher, pluginName}) => !pluginName?.startsWith('forkline@') && matchesAny(matcher, readingTools),
	);
}

/** Claude Code lists its tools at the start of a turn. This is a turn that calls no model. */
async function readStart(scribe: ScribeProcess): Promise<Start | undefined> {
	scribe.say('This is Forkline, the session manager.', {shouldQuery: false});
	let start: Start | undefined;
	for await (const event of scribe.readEvents()) {
		if (event.type === 'system' && event.subtype === 'init') start = event;
		if (event.type === 'result') return event.is_error ? undefined : start;
	}
	return undefined;
}

/** For a scribe that has its source's tools: each that does more than read is known and refused. */
export async function checkToolsAreRefused(scribe: ScribeProcess): Promise<boolean> {
	if (!(await checkRefusalsHold(scribe))) return false;
	const start = await readStart(scribe);
	return start?.permissionMode === 'dontAsk' && areAllKnown(start.tools);
}

/** For a restricted scribe that had to load MCP servers: it has been left with none of their tools. */
export async function checkToolsAreGone(scribe: ScribeProcess): Promise<boolean> {
	const start = await readStart(scribe);
	return start !== undefined && areAllHarmless(start.tools);
}
