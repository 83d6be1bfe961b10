// Holds a Claude Code session to what the agent that starts it may do.
import {resolve} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import * as z from 'zod/mini';
import type {Level, Powers} from '../../model/sessions/powers.js';
import type {Setup} from '../diagnostics.js';
import {digestRule, type Permissions, type Rules} from '../powers.js';
import {flagName, groupFlags, pickFlags, readFlagSettings, takeFlags} from './flags.js';
import {findStartingMode, rankMode} from './limits.js';
import {loadAnchoredSettings, pickRestrictions, restrictingFlags} from './restrictions.js';
import type {ClaudeSettings} from './settings.js';
import {readLayers} from './settings-layers.js';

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

const findSettingsFlag = (flags: readonly string[]) => takeFlags(flags, ['--settings']).values.get('--settings');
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
