import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {errorCode, ForklineError} from '../errors.js';
import {budgetSchema, parseBudget} from '../text/budget.js';
import {decodeText} from '../text/decode.js';
import {settingsHome} from './home.js';
import {refuseNewerFormat} from './project.js';

const setting = <T>(schema: z.ZodMiniType<T>, fallback: NoInfer<T>, expects: string) => ({schema, fallback, expects});

/** One of a few words, in any letter case. */
const word = <const Word extends string>(...words: Word[]) =>
	z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(words));

const argv = z.array(z.string());

export const settingRules = {
	host: setting(word('auto', 'tmux', 'background'), 'auto', 'auto, tmux or background'),
	claudeArgs: setting(argv, [], 'a list of arguments, such as ["--model", "opus"]'),
	editor: setting(argv, [], 'a list of a program and its arguments, such as ["code", "--wait"]'),
	contextBudget: setting(budgetSchema, 'off', 'off, tokens such as 200k, or a share of the window such as 25%'),
	staleHours: setting(z.number().check(z.positive()), 24, 'the hours after which a handoff is stale'),
	fallbackFile: setting(z.string(), '', 'a file that `pickup` reads when there is no handoff, such as HANDOFF.md'),
};

export type SettingName = keyof typeof settingRules;
export type Settings = {[Name in SettingName]: (typeof settingRules)[Name]['fallback']};

export const settingNames = Object.keys(settingRules) as SettingName[];

const plain = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

export const settingNamed = (name: string) => settingNames.find(known => plain(known) === plain(name));

export const settingsPath = () => join(settingsHome(), 'config.json');

const damaged = (cause: string, hint: string) => new ForklineError('bad-settings', `${settingsPath()} ${cause}`, hint);

/** The file as it stands, with the keys of later releases. */
export function readStoredSettings(): Record<string, unknown> {
	try {
		const text = decodeText(readFileSync(settingsPath()));
		const entries = Object.entries(z.record(z.string(), z.unknown()).parse(JSON.parse(text.trim() || '{}')));
		const stored = Object.fromEntries(entries.map(([name, value]) => [settingNamed(name) ?? name, value]));
		refuseNewerFormat(settingsPath(), Number(stored.v ?? 1));
		return stored;
	} catch (error) {
		if (errorCode(error) === 'ENOENT') return {};
		if (errorCode(error)) throw error;
		const cause = error instanceof SyntaxError ? `is not valid JSON (${error.message})` : 'does not hold an object';
		throw damaged(cause, 'mend it in an editor, or run `forkline config reset`, which keeps a copy');
	}
}

export function readSettings(): Settings {
	const stored = readStoredSettings();
	const entries = settingNames.map(name => {
		const {schema, fallback, expects} = settingRules[name];
		if (stored[name] === undefined) return [name, fallback];
		const parsed = schema.safeParse(stored[name]);
		if (parsed.success) return [name, parsed.data];
		throw damaged(
			`has a bad "${name}": it must be ${expects}`,
			`run \`forkline config unset ${name}\`, or set it anew`,
		);
	});
	return Object.fromEntries(entries) as Settings;
}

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
