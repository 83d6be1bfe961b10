import {statSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {attempt} from '../system/files.js';
import {settingsHome} from '../system/home.js';
import {readUsersJson} from '../system/json-file.js';
import {refuseNewerFormat} from './project.js';

/** With neither field, the budget is off. */
type Budget = {tokens?: number; share?: number};

const amountAndUnit = /^(\d+(?:\.\d+)?) ?(k|m|%)?$/i;
const thousandsSeparator = /(?<=\d)[,_](?=\d{3})/g;
const multipliers: Record<string, number> = {k: 1e3, m: 1e6};

/** Reads `off`, a number of tokens such as `200k`, or a share of the window such as `25%` or `0.25`. */
export function parseBudget(given: string | number): Budget | undefined {
	const text = String(given).trim().replace(thousandsSeparator, '');
	if (/^(off|0)$/i.test(text)) return {};
	const match = amountAndUnit.exec(text);
	if (!match) return undefined;
	const [, digits, unit = ''] = match;
	const amount = Number(digits);
	if (unit === '%') return amount > 0 && amount <= 100 ? {share: amount / 100} : undefined;
	if (unit === '' && amount < 1) return {share: amount};
	const tokens = amount * (multipliers[unit.toLowerCase()] ?? 1);
	return tokens >= 1 ? {tokens} : undefined;
}

const budgetSchema = () => z.union([z.string(), z.number()]).check(z.refine(given => parseBudget(given) !== undefined));

export function limitInTokens({tokens, share}: Budget, window: number | undefined): number | undefined {
	if (tokens !== undefined) return tokens;
	return share && window ? share * window : undefined;
}

/** 0 within the budget, 1 past it, 2 at a quarter over. */
export function budgetLevel(budget: Budget, used: number, window: number | undefined): number {
	const limit = limitInTokens(budget, window);
	if (!limit || used <= limit) return 0;
	return used >= limit * 1.25 ? 2 : 1;
}

/** A schema is made only for a setting that is set, since each `Stop` hook reads the settings. */
const setting = <T>(schema: () => z.ZodMiniType<T>, fallback: NoInfer<T>, expects: string) => ({
	schema,
	fallback,
	expects,
});

/** One of a few words, in any letter case. */
const word = <const Word extends string>(...words: Word[]) =>
	z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(words));

const argv = () => z.array(z.string());

export const settingRules = {
	host: setting(() => word('auto', 'tmux', 'background'), 'auto', 'auto, tmux or background'),
	claudeArgs: setting(argv, [], 'a list of arguments, such as ["--model", "opus"]'),
	editor: setting(argv, [], 'a list of a program and its arguments, such as ["code", "--wait"]'),
	contextBudget: setting(budgetSchema, 'off', 'off, tokens such as 200k, or a share of the window such as 25%'),
	whenFull: setting(
		() => word('compact', 'handoff', 'nothing'),
		'compact',
		'compact to restore your words after each compaction, handoff to also have a full session hand off to itself, or nothing',
	),
	agents: setting(
		() => z.record(z.string(), argv().check(z.minLength(1))),
		{},
		'your own agents by name, such as {"mine": ["mine", "--ask", "{prompt}"]}',
	),
	notify: setting(
		() => word('bell', 'desktop', 'off'),
		'bell',
		'bell, desktop or off: how you are told that a session wants you',
	),
	notifyCommand: setting(argv, [], 'a program and its arguments, run when a session wants you and nobody is looking'),
	keys: setting(
		() => z.record(z.string(), z.union([z.string(), argv()])),
		{},
		'keys by the name of their action, such as {"fork": ["F", "ctrl+f"]}',
	),
	mouse: setting(
		() => z.boolean(),
		true,
		"true or false: whether the screen and Forkline's tmux sessions take the mouse wheel",
	),
	hideEnded: setting(() => z.boolean(), false, 'true or false: whether the screen starts with ended sessions left out'),
	glyphs: setting(() => word('auto', 'unicode', 'ascii'), 'auto', 'auto, unicode or ascii'),
	theme: setting(() => word('auto', 'dark', 'light'), 'auto', 'auto, dark or light'),
	staleHours: setting(() => z.number().check(z.positive()), 24, 'the hours after which a handoff is stale'),
	keepConversation: setting(
		() => z.boolean(),
		true,
		'true or false: whether the conversation is stored beside each document',
	),
	fallbackFile: setting(
		() => z.string(),
		'',
		'a file that `pickup` reads when there is no handoff, such as HANDOFF.md',
	),
	worktreeSetup: setting(
		() => z.record(z.string().check(z.regex(/^~?\//)), argv().check(z.minLength(1))),
		{},
		'a program and its arguments to run in each new worktree, by project path, such as {"~/shop": ["npm", "ci"]}',
	),
};

export type SettingName = keyof typeof settingRules;
export type Settings = {[Name in SettingName]: (typeof settingRules)[Name]['fallback']};

export const settingNames = Object.keys(settingRules) as SettingName[];

/** `Context-Budget` and `context_budget` both name `contextBudget`. */
const looseName = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

export const settingNamed = (name: string) => settingNames.find(known => looseName(known) === looseName(name));

export const settingsPath = () => join(settingsHome(), 'config.json');

const badSettings = (cause: string, hint: string) =>
	new ForklineError('bad-settings', `${settingsPath()} ${cause}`, hint);

/** The file as it stands, including any keys that only a later release knows. */
export function readStoredSettings(): Record<string, unknown> {
	if (!statSync(settingsPath(), {throwIfNoEntry: false})) return {};
	const refuse = (cause: string) =>
		badSettings(cause, 'mend it in an editor, or run `forkline config reset`, which keeps a copy');
	const given = z.record(z.string(), z.unknown()).safeParse(readUsersJson(settingsPath(), refuse, {})).data;
	if (!given) throw refuse('does not hold an object');
	const stored = Object.fromEntries(Object.entries(given).map(([name, value]) => [settingNamed(name) ?? name, value]));
	refuseNewerFormat(settingsPath(), Number(stored.v ?? 1));
	return stored;
}

function parseSetting(name: SettingName, stored: unknown): unknown {
	const {schema, fallback, expects} = settingRules[name];
	if (stored === undefined) return fallback;
	const parsed = schema().safeParse(stored);
	if (parsed.success) return parsed.data;
	throw badSettings(
		`has a bad "${name}": it must be ${expects}`,
		`run \`forkline config unset ${name}\`, or set it anew`,
	);
}

export function readSettings(): Settings {
	const stored = readStoredSettings();
	return Object.fromEntries(settingNames.map(name => [name, parseSetting(name, stored[name])])) as Settings;
}

/** A fault in the settings must not cost the user's words. */
export const whenFull = () =>
	attempt(() => parseSetting('whenFull', readStoredSettings().whenFull) as Settings['whenFull']) ?? 'compact';

/** The budget in force, if there is one. */
export function contextBudget() {
	const given = process.env.FORKLINE_CONTEXT_BUDGET || readSettings().contextBudget;
	const budget = parseBudget(given);
	if (!budget)
		throw new ForklineError(
			'bad-settings',
			`FORKLINE_CONTEXT_BUDGET is "${given}"`,
			`set it to ${settingRules.contextBudget.expects}`,
		);
	return budget.tokens || budget.share ? budget : undefined;
}

/** A locale that names another encoding cannot show the glyphs. The bare C locale usually sits in a terminal that can. */
function terminalLacksGlyphs(): boolean {
	const {LC_ALL, LC_CTYPE, LANG, TERM = ''} = process.env;
	const locale = LC_ALL || LC_CTYPE || LANG || '';
	const namesOtherEncoding = /\.(?!utf-?8)/i.test(locale);
	const isConsole = /^(linux|vt\d+)$/.test(TERM);
	return namesOtherEncoding || isConsole;
}

export function wantsAscii(): boolean {
	const {glyphs} = readSettings();
	if (process.env.FORKLINE_ASCII) return process.env.FORKLINE_ASCII !== '0';
	return glyphs === 'auto' ? terminalLacksGlyphs() : glyphs === 'ascii';
}
