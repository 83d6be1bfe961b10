// Claude Code's settings: the `--settings` flag, the files that it reads, and what in them restricts a session.

import {readFileSync, renameSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {maskFlags, revealFlags} from '../../store/hidden-flags.js';
import {attempt, listFolder, parseJson, readJson, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {decodeText} from '../../text/decode.js';
import type {Setup} from '../diagnostics.js';
import {pickFlags, takeFlags} from './flags.js';
import {claudeHome} from './home.js';

const rulesSchema = z.optional(z.array(z.string()));

const settingsSchema = z.looseObject({
	env: z.optional(z.record(z.string(), z.unknown())),
	permissions: z.optional(z.looseObject({allow: rulesSchema, ask: rulesSchema, deny: rulesSchema})),
	sandbox: z.optional(z.looseObject({})),
});

export type ClaudeSettings = z.infer<typeof settingsSchema>;

/** Claude Code takes one `--settings`, so the user's own, inline or a file, is merged into Forkline's. */
export function loadSettingsFlag(value: string | undefined, cwd: string): ClaudeSettings {
	if (value === undefined) return {};
	const isInline = value.trimStart().startsWith('{');
	const text = isInline ? value : attempt(() => decodeText(readFileSync(resolve(cwd, value))));
	const settings = parseJson(text ?? '', settingsSchema);
	if (settings) return settings;
	throw new ForklineError(
		'bad-flags',
		`${isInline ? 'the value of --settings' : maskFlags(['--settings', value]).join(' ')} is not a readable JSON object`,
		'mend it, or leave the flag out',
	);
}

/** Rules are gitignore patterns, so a path is escaped. */
export const toPattern = (path: string) => path.replace(/[\\*?[\]]/g, '\\$&').replace(/[\\()]/g, '\\$&');

/** An allow rule for one file, or for all under a folder. */
export const readRule = (path: string, under = false) => `Read(/${toPattern(path)}${under ? '/**' : ''})`;

/** A deny rule for each launch. A session that could edit the state folder could forge a line of the user's. */
export const stateRule = () => `Edit(/${toPattern(stateHome())}/**)`;

/** Puts the whole environment in a settings file, and keeps what it held for `takeEnvironmentOut`. */
export function putEnvironmentIn(path: string, environment: Record<string, string>): void {
	const settings = readJson(path, settingsSchema) ?? {};
	writeWhole(`${path}.lasting`, JSON.stringify(settings));
	writeWhole(path, JSON.stringify({...settings, env: {...environment, ...settings.env}}));
}

export function takeEnvironmentOut(path: string): void {
	attempt(() => renameSync(`${path}.lasting`, path));
}

export type Layer = {place: string; managed: boolean; values: Record<string, unknown>};

export const managedFolder =
	process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

function readLayer(place: string, managed = false): Layer[] {
	const values = readJson(place, z.record(z.string(), z.unknown()));
	return values && Object.keys(values).length > 0 ? [{place, managed, values}] : [];
}

/** Settings from the company's server, which Claude Code keeps a copy of, take the place of the files. */
function readManagedLayers(folder: string, home: string): Layer[] {
	const fromServer = readLayer(join(home, 'remote-settings.json'), true);
	if (fromServer.length > 0) return fromServer;
	const partsFolder = join(folder, 'managed-settings.d');
	const parts = listFolder(partsFolder).filter(name => /^[^.].*\.json$/.test(name));
	const files = [join(folder, 'managed-settings.json'), ...parts.sort().map(name => join(partsFolder, name))];
	return files.reverse().flatMap(file => readLayer(file, true));
}

function readFlagLayer(flag: string | undefined, cwd: string): Layer[] {
	const values = attempt(() => loadSettingsFlag(flag, cwd));
	if (flag === undefined || !values) return [];
	const isInline = flag.trimStart().startsWith('{');
	return [{place: isInline ? 'the --settings flag' : resolve(cwd, flag), managed: false, values}];
}

/** The settings of a session, the strongest first. */
export function readLayers({cwd, args, account}: Setup, folder = managedFolder): Layer[] {
	const {values: flags} = takeFlags(attempt(() => revealFlags(args)) ?? args, ['--settings', '--setting-sources']);
	const sources = (flags.get('--setting-sources') ?? 'user,project,local').split(',').map(name => name.trim());
	const repository = attempt(() => findCheckout(cwd)?.main) ?? cwd;
	const files = [
		{source: 'local', path: join(repository, '.claude/settings.local.json')},
		{source: 'local', path: join(cwd, '.claude/settings.local.json')},
		{source: 'project', path: join(cwd, '.claude/settings.json')},
		{source: 'user', path: join(claudeHome(account), 'settings.json')},
	];
	return [
		...readManagedLayers(folder, claudeHome(account)),
		...readFlagLayer(flags.get('--settings'), cwd),
		...files.filter(({source}) => sources.includes(source)).flatMap(({path}) => readLayer(path)),
	];
}

const variablesSchema = z.object({env: z.record(z.string(), z.unknown())});

/** The variables that Claude Code sets for itself from the user's and the project's settings, whatever the shell holds. */
export function listSettingsVariables(home: string, cwd: string): string[] {
	const files = [
		join(home, 'settings.json'),
		join(cwd, '.claude/settings.json'),
		join(cwd, '.claude/settings.local.json'),
	];
	return files.flatMap(file => Object.keys(readJson(file, variablesSchema)?.env ?? {}));
}

/** The flags that limit what a session may do. Its scribe, its receivers and its resumes must be held to them too. */
export const restrictingFlags =
	`--disallowedTools --disallowed-tools --tools --restricted --setting-sources --strict-mcp-config
	--disable-slash-commands`.split(/\s+/);

const lenientRulesSchema = z.catch(z.optional(z.array(z.string())), undefined);

/** A rule's `/path` starts at the folder of its settings file, so it is made absolute before the rule leaves that file. */
export function anchorRules(rules: unknown, folder: string): string[] | undefined {
	const pattern = toPattern(folder);
	return lenientRulesSchema
		.parse(rules)
		?.map(rule => rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, start => `${start}${pattern}/`));
}

/** The settings of a `--settings` flag, whose deny and ask rules mean the same wherever they are written. */
export function loadAnchoredSettings(value: string | undefined, cwd: string): ClaudeSettings {
	const settings = loadSettingsFlag(value, cwd);
	if (value === undefined || !settings.permissions) return settings;
	const folder = value.trimStart().startsWith('{') ? cwd : dirname(resolve(cwd, value));
	const {deny, ask} = settings.permissions;
	return {
		...settings,
		permissions: {...settings.permissions, deny: anchorRules(deny, folder), ask: anchorRules(ask, folder)},
	};
}

/** Of a command line, only what restricts. Settings are copied, since their file may go, and lose all else, which may be secret. */
export function pickRestrictions(flags: readonly string[], cwd: string): string[] {
	const value = takeFlags(pickFlags(flags, ['--settings']), ['--settings']).values.get('--settings');
	const {permissions, sandbox} = attempt(() => loadAnchoredSettings(value, cwd)) ?? {};
	const {ask, disableBypassPermissionsMode} = permissions ?? {};
	const others = permissions?.deny?.filter(rule => rule !== stateRule());
	const deny = others?.length ? others : undefined;
	const limits = {permissions: {deny, ask, disableBypassPermissionsMode}, sandbox};
	const hasLimits = deny || ask || disableBypassPermissionsMode || sandbox;
	return [...pickFlags(flags, restrictingFlags), ...(hasLimits ? ['--settings', JSON.stringify(limits)] : [])];
}
