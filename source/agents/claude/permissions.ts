// Holds a Claude Code session to what its source, or the agent that starts it, may do.

import {resolve} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import type {Level, Powers} from '../../model/sessions/powers.js';
import {revealFlags} from '../../store/hidden-flags.js';
import {parseJson} from '../../system/files.js';
import type {Setup} from '../diagnostics.js';
import {digestRule, type Limits, type Permissions, type Rules} from '../permissions.js';
import {flagName, groupFlags, pickFlags, readFlagSettings, takeFlags} from './flags.js';
import {placeRules, readPortableRules} from './portable-rules.js';
import {
	type ClaudeSettings,
	loadAnchoredSettings,
	loadSettingsFlag,
	pickRestrictions,
	readLayers,
	restrictingFlags,
} from './settings.js';

/** From the strictest to the loosest. */
const modes = ['plan', 'dontAsk', 'default', 'acceptEdits', 'auto', 'bypassPermissions'];

const rankMode = (mode = 'default') => modes.indexOf(modes.includes(mode) ? mode : 'default');

const rules = z.optional(z.array(z.string()));

/** All else in the source's settings is dropped, since it could run or allow something. */
const strictSettingsSchema = z.object({
	permissions: z.optional(
		z.object({deny: rules, ask: rules, disableBypassPermissionsMode: z.optional(z.literal('disable'))}),
	),
	sandbox: z.catch(z.optional(z.object({enabled: z.literal(true)})), undefined),
});

const defaultModeSchema = z.object({permissions: z.object({defaultMode: z.string()})});

const findSettingsFlag = (flags: readonly string[]) =>
	takeFlags(pickFlags(flags, ['--settings']), ['--settings']).values.get('--settings');

export const read: Limits['read'] = ({args: hidden, cwd, account, settings}) => {
	const args = revealFlags(hidden);
	const restrictions = pickRestrictions(args, cwd);
	const given = loadSettingsFlag(findSettingsFlag(restrictions), cwd);
	const rules = readPortableRules({args, cwd, account});
	const all = JSON.stringify({...given, permissions: {...given.permissions, ...rules}});
	const hasRules = rules.deny.length + rules.ask.length > 0;
	return {
		mode: settings?.permissionMode ?? readFlagSettings(args).permissionMode,
		flags: hasRules ? [...takeFlags(restrictions, ['--settings']).rest, '--settings', all] : restrictions,
	};
};

/** The mode that a session's flags or settings ask for, if they do. */
function findStartingMode(setup: Setup): string | undefined {
	const inSettings = readLayers(setup).map(({values}) => defaultModeSchema.safeParse(values).data);
	return readFlagSettings(setup.args).permissionMode ?? inSettings.find(Boolean)?.permissions.defaultMode;
}

function chooseMode(flags: string[], sourceMode: string | undefined, cwd: string): string | undefined {
	const own = findStartingMode({cwd, args: flags});
	// Left to itself, Claude Code starts in nothing looser than auto.
	if (own === undefined && rankMode(sourceMode) >= rankMode('auto')) return undefined;
	return modes[Math.min(rankMode(own), rankMode(sourceMode))];
}

/** Claude Code takes the last of these flags, so the source's would undo this machine's own. */
function refuseBoth(flag: string, own: string[], sources: string[]): void {
	if (sources.length === 0 || !own.some(word => word.split('=')[0] === flag)) return;
	throw new ForklineError(
		'bad-flags',
		`its source is restricted by ${flag}, and the new session would be given another ${flag} here`,
		`leave ${flag} out of the command and of this machine's \`claudeArgs\` setting`,
	);
}

/** Claude Code takes one `--settings`, so the source's join this machine's own. */
function joinSettings(flags: string[], strict: z.infer<typeof strictSettingsSchema>, cwd: string): string[] {
	const own = loadAnchoredSettings(findSettingsFlag(flags), cwd);
	const ownRules = strictSettingsSchema.safeParse(own).data?.permissions;
	const join = (kind: 'deny' | 'ask') => {
		const all = new Set([...(ownRules?.[kind] ?? []), ...placeRules(strict.permissions?.[kind] ?? [], cwd)]);
		return all.size > 0 ? [...all] : undefined;
	};
	const permissions = {...own.permissions, ...strict.permissions, deny: join('deny'), ask: join('ask')};
	const sandbox = strict.sandbox ? {...own.sandbox, ...strict.sandbox} : own.sandbox;
	return [...takeFlags(flags, ['--settings']).rest, '--settings', JSON.stringify({...own, permissions, sandbox})];
}

export const tighten: Limits['tighten'] = (flags, limit, cwd) => {
	const denials = ['--disallowedTools', '--disallowed-tools', '--strict-mcp-config', '--disable-slash-commands'];
	const tools = pickFlags(limit.flags, ['--tools']);
	refuseBoth('--tools', flags, tools);
	const limited = [...flags, ...pickFlags(limit.flags, [...denials, '--restricted']), ...tools];
	const strict = parseJson(findSettingsFlag(limit.flags) ?? '', strictSettingsSchema);
	return {flags: strict ? joinSettings(limited, strict, cwd) : limited, mode: chooseMode(flags, limit.mode, cwd)};
};

const levelOfMode: Record<string, Level> = {
	plan: 'plans',
	acceptEdits: 'edits',
	auto: 'runs',
	bypassPermissions: 'all',
};
const modeOfLevel = {plans: 'plan', asks: 'default', edits: 'acceptEdits', runs: 'auto', all: 'bypassPermissions'};

/** Each session has these for itself. Its mode is held apart from its flags. */
const personal = ['--model', '--fallback-model', '--effort', '--permission-mode', '--dangerously-skip-permissions'];

/** The flags that allow nothing. Any other is passed only as the caller has it. */
const harmlessSwitches = ['--verbose', '--strict-mcp-config', '--disable-slash-commands', '--no-chrome'];
const harmlessWithValue = `--model --fallback-model --effort --permission-mode --autocompact --disallowedTools
	--disallowed-tools`.split(/\s+/);

const nameOf = ([flag = '']: readonly string[]) => flagName(flag);
const spell = ([flag = '', ...values]: readonly string[]) => [flag.replace('=', ' '), ...values].join(' ');

function isHarmless(group: string[], callers: string[][]): boolean {
	const name = nameOf(group);
	// With no value, it would take the next flag for one.
	if (spell(group) === name) return harmlessSwitches.includes(name);
	if (name === '--tools') return !callers.some(each => ['--tools', '--restricted'].includes(nameOf(each)));
	return harmlessWithValue.includes(name);
}

const holds = (groups: string[][], group: string[]) => groups.some(each => spell(each) === spell(group));

const loadFlagSettings = (flags: readonly string[], cwd: string) => loadAnchoredSettings(findSettingsFlag(flags), cwd);

const list = z.catch(z.array(z.string()), []);
const permissionsSchema = z.object({
	allow: list,
	ask: list,
	deny: list,
	additionalDirectories: list,
	disableBypassPermissionsMode: z.optional(z.unknown()),
});
const readPermissions = (settings: Record<string, unknown>) =>
	permissionsSchema.safeParse(settings.permissions).data ?? permissionsSchema.parse({});

const unique = (rules: string[]) => [...new Set(rules)];
const without = (rules: string[], others: string[]) => rules.filter(rule => !others.includes(rule));

/** The permissions of all of a session's settings together. A folder that is added counts as a rule that allows it. */
function readSettingsInForce(setup: Setup) {
	const layers = readLayers(setup).map(({values}) => values);
	const all = layers.map(readPermissions);
	const folders = all.flatMap(each => each.additionalDirectories);
	const patterns = folders.map(folder => (folder.startsWith('~') ? folder : `/${resolve(setup.cwd, folder)}`));
	const reaching = patterns.flatMap(pattern => [`Read(${pattern}/**)`, `Edit(${pattern}/**)`]);
	const sandboxes = layers.map(({sandbox}) => z.looseObject({}).safeParse(sandbox).data);
	const sandbox: Record<string, unknown> = Object.assign({}, ...sandboxes.reverse());
	return {
		allow: unique([...all.flatMap(each => each.allow), ...reaching]),
		ask: unique(all.flatMap(each => each.ask)),
		deny: unique(all.flatMap(each => each.deny)),
		sandbox: sandbox.enabled === true ? sandbox : undefined,
	};
}

const sandboxedCommands = 'any command in the sandbox';

export function listRules(setup: Setup): Rules {
	const {allow, ask, deny, sandbox} = readSettingsInForce(setup);
	const {hooks} = loadFlagSettings(setup.args, setup.cwd);
	const flags = groupFlags(pickFlags(setup.args, [...restrictingFlags, '--agent'])).map(spell);
	return {
		allowing: [
			...without(allow, [...ask, ...deny]),
			...(sandbox && sandbox.autoAllowBashIfSandboxed !== false ? [sandboxedCommands] : []),
		],
		limiting: [
			...deny.map(rule => `deny ${rule}`),
			...unique([...ask, ...deny]).map(rule => `ask ${rule}`),
			...flags,
			...(sandbox ? ['sandbox'] : []),
			...(hooks ? [`hooks ${JSON.stringify(hooks)}`] : []),
		],
	};
}

export const describe: Permissions['describe'] = (setup, present) => {
	const {args, cwd} = setup;
	const mode = present ?? readFlagSettings(args).permissionMode ?? 'default';
	const {ask, deny, sandbox} = readSettingsInForce(setup);
	const withoutSettings = (flags: readonly string[]) => takeFlags(flags, ['--settings']).rest;
	const settings = findSettingsFlag(args);
	// The new session may run in another folder, where a relative path would name another file.
	const anchored = settings?.trimStart().startsWith('{') ? settings : settings && resolve(cwd, settings);
	return {
		level: levelOfMode[mode] ?? 'asks',
		mode,
		flags: [...withoutSettings(args), ...(anchored ? ['--settings', anchored] : [])],
		restrictions: [
			...withoutSettings(pickRestrictions(args, cwd)),
			...(ask.length + deny.length > 0 || sandbox
				? ['--settings', JSON.stringify({permissions: {ask, deny}, sandbox})]
				: []),
		],
	};
};

/** Another agent's flags mean nothing here. */
const readCaller = (powers: Powers) =>
	powers.agent === 'claude' ? powers : {flags: [], restrictions: [], mode: undefined};

/** All in some settings that does not merely restrict. A sandbox of the caller's own is no more than it has. */
function pickLoose(settings: ClaudeSettings, callersSandbox: unknown) {
	const {permissions, sandbox, useAutoModeDuringPlan, ...others} = settings;
	const {deny, ask, disableBypassPermissionsMode, ...granting} = permissions ?? {};
	const isStrict = [callersSandbox, askingSandbox, undefined].some(each => isDeepStrictEqual(each, sandbox));
	return Object.entries({
		...others,
		...granting,
		...(isStrict ? {} : {sandbox}),
		...(useAutoModeDuringPlan ? {useAutoModeDuringPlan} : {}),
	});
}

const askingSandbox = {enabled: true, autoAllowBashIfSandboxed: false};

export function findFreerFlag({args, cwd}: Setup, powers: Powers): string | undefined {
	const caller = readCaller(powers);
	const callers = groupFlags(caller.flags);
	const groups = groupFlags(takeFlags(args, ['--settings']).rest);
	const freer = groups.find(group => !isHarmless(group, callers) && !holds(callers, group));
	if (freer) return nameOf(freer);
	const {sandbox} = loadFlagSettings(caller.restrictions, cwd);
	const granted = pickLoose(loadFlagSettings(caller.flags, cwd), sandbox);
	const isGranted = (entry: unknown) => granted.some(each => isDeepStrictEqual(each, entry));
	return pickLoose(loadFlagSettings(args, cwd), sandbox).every(isGranted) ? undefined : '--settings';
}

function confineMode(setup: Setup, mode: string | undefined, powers: Powers): string | undefined {
	const callers = readCaller(powers).mode ?? modeOfLevel[powers.level];
	const own = mode ?? findStartingMode(setup);
	return rankMode(own ?? 'auto') <= rankMode(callers) ? own : callers;
}

/** The caller's own `--settings`, with what the session would else lose, and a question in place of each rule that it would gain. */
function confineSettings(setup: Setup, flags: string[], mode: string | undefined, powers: Powers): string[] {
	const caller = readCaller(powers);
	const callersFlag = pickFlags(caller.flags, ['--settings']);
	const base = loadFlagSettings(callersFlag, setup.cwd);
	const own = loadFlagSettings(setup.args, setup.cwd);
	const required = loadFlagSettings(caller.restrictions, setup.cwd);
	const inForce = readSettingsInForce({...setup, args: [...flags, '--settings', JSON.stringify(base)]});
	const callersRules = readSettingsInForce({cwd: setup.cwd, args: ['--setting-sources=', ...caller.restrictions]});
	const isGained = (rule: string) => powers.level !== 'all' && !powers.allowing.includes(digestRule(rule));
	const deny = without(unique([...readPermissions(own).deny, ...callersRules.deny]), inForce.deny);
	const ask = without(unique([...readPermissions(own).ask, ...callersRules.ask, ...inForce.allow.filter(isGained)]), [
		...inForce.ask,
		...inForce.deny,
	]);

	const added: ClaudeSettings = {};
	if (deny.length + ask.length > 0) {
		const had = readPermissions(base);
		added.permissions = {...base.permissions, deny: [...had.deny, ...deny], ask: [...had.ask, ...ask]};
	}
	const hasOtherSandbox = inForce.sandbox || own.sandbox?.enabled;
	const sandbox = required.sandbox ?? (hasOtherSandbox ? askingSandbox : undefined);
	if (sandbox && !isDeepStrictEqual(sandbox, inForce.sandbox)) added.sandbox = sandbox;
	// By default a plan has a classifier approve its commands, as auto mode does.
	if (mode === 'plan' && (powers.level === 'asks' || powers.level === 'edits')) added.useAutoModeDuringPlan = false;
	return Object.keys(added).length > 0 ? ['--settings', JSON.stringify({...base, ...added})] : callersFlag;
}

export const confine: Permissions['confine'] = (setup, asked, powers) => {
	const callers = groupFlags(takeFlags(readCaller(powers).flags, ['--settings']).rest);
	const own = groupFlags(takeFlags(setup.args, ['--settings']).rest);
	const kept = own.filter(group => isHarmless(group, callers) || holds(callers, group));
	const imposed = callers.filter(group => !personal.includes(nameOf(group)) && !holds(kept, group));
	const flags = [...kept, ...imposed].flat();
	const mode = confineMode(setup, asked, powers);
	return {flags: [...flags, ...confineSettings(setup, flags, mode, powers)], mode};
};
