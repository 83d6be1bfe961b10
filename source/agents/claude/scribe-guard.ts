// Checks that a scribe can only read. All of it happens before the model is called, and so before any tool can run.
import * as z from 'zod/mini';
import {matchesAny} from '../scribe-process.js';
import type {EventOf} from './scribe-events.js';
import type {ScribeProcess} from './scribe-process.js';
import {areAllHarmless, areAllKnown, readingTools, refusalRules} from './scribe-tools.js';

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
	hooks: z.array(z.object({event: z.string(), matcher: z.nullish(z.string()), disabled: z.optional(z.boolean())})),
	/** Of settings files that a headless Claude Code leaves out without a word. */
	errors: z.optional(z.array(z.unknown())),
});

/** The source's reads may be limited by what the scribe lacks: a hook, or the rules of a file that has an error. */
export async function checkReadsAreAsLimited(scribe: ScribeProcess): Promise<boolean> {
	const listing = hooksSchema.safeParse(await scribe.inquire('get_hooks_listing')).data;
	if (!listing || listing.errors?.length) return false;
	const onTools = listing.hooks.filter(({event, disabled}) => disabled && /^(Pre|Post)ToolUse$/.test(event));
	return !onTools.some(({matcher}) => matchesAny(matcher, readingTools));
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
