// The few of Gemini's settings that Forkline must know. It only reads them.

import {realpathSync} from 'node:fs';
import {dirname, join} from 'node:path';
import * as z from 'zod/mini';
import type {Environment} from '../../system/environment.js';
import {attempt} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';
import {geminiHome} from './home.js';

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const anything = z.optional(z.unknown());
const table = lenient(z.record(z.string(), z.unknown()));
const toolHooks = lenient(z.array(z.object({matcher: lenient(z.string())})));

const settingsSchema = z.object({
	security: lenient(
		z.object({
			auth: lenient(z.looseObject({selectedType: lenient(z.string())})),
			folderTrust: lenient(z.object({enabled: lenient(z.boolean())})),
		}),
	),
	advanced: lenient(z.object({ignoreLocalEnv: anything})),
	hooks: lenient(z.object({BeforeTool: toolHooks, AfterTool: toolHooks})),
	tools: lenient(
		z.object({core: anything, exclude: anything, confirmationRequired: anything, discoveryCommand: anything}),
	),
	context: lenient(z.object({fileFiltering: table})),
	policyPaths: anything,
	adminPolicyPaths: anything,
	modelConfigs: table,
	/** In an extension's manifest. */
	excludeTools: anything,
	privacy: anything,
	billing: anything,
});

export type Settings = z.infer<typeof settingsSchema>;

/** Gemini does not start with a file that it cannot read, and says why, so such a file counts as empty here. */
function readFile<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
	return attempt(() => schema.safeParse(readUsersJson(path, cause => new Error(cause))).data);
}

export const readSettingsIn = (folder: string, name = 'settings.json') =>
	readFile(join(folder, name), settingsSchema) ?? {};

/** The organisation's settings: those that outrank the user's, and the defaults that the user's outrank. */
export function readSystemSettings(environment: Environment): {overrides: Settings; defaults: Settings} {
	const folder = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
	const overrides = environment.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(folder, 'settings.json');
	const defaults = environment.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(overrides), 'system-defaults.json');
	return {overrides: readFile(overrides, settingsSchema) ?? {}, defaults: readFile(defaults, settingsSchema) ?? {}};
}

export const trustedFoldersPath = (environment: Environment) =>
	environment.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(environment), 'trustedFolders.json');

export const realFolder = (path: string) => attempt(() => realpathSync.native(path)) ?? path;

export const isInside = (path: string, folder: string) => join(path, '/').startsWith(join(folder, '/'));

function asksForTrust(environment: Environment): boolean {
	const {overrides, defaults} = readSystemSettings(environment);
	const layers = [overrides, readSettingsIn(geminiHome(environment)), defaults];
	return layers.map(layer => layer.security?.folderTrust?.enabled).find(enabled => enabled !== undefined) ?? true;
}

/** What Gemini will make of a folder. It asks the user about one that is `undecided`. */
export function readTrust(folder: string, environment: Environment): 'trusted' | 'untrusted' | 'undecided' {
	const {GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: forced} = environment;
	if (restricted === 'true' || forced === 'false') return 'untrusted';
	if (forced === 'true' || !asksForTrust(environment)) return 'trusted';
	const rules = Object.entries(readFile(trustedFoldersPath(environment), z.record(z.string(), z.string())) ?? {});
	const [nearest] = rules
		.filter(([path, level]) =>
			isInside(realFolder(folder), realFolder(level === 'TRUST_PARENT' ? dirname(path) : path)),
		)
		.sort(([one], [other]) => other.length - one.length);
	if (!nearest) return 'undecided';
	return nearest[1] === 'DO_NOT_TRUST' ? 'untrusted' : 'trusted';
}

const names = lenient(z.array(z.string()));

const layerSchema = z.object({
	model: lenient(z.object({compressionThreshold: lenient(z.number())})),
	general: lenient(z.object({defaultApprovalMode: lenient(z.string())})),
	tools: lenient(
		z.object({allowed: names, core: anything, exclude: anything, confirmationRequired: anything, sandbox: anything}),
	),
	hooksConfig: lenient(z.object({enabled: lenient(z.boolean()), disabled: names})),
});

/** The files that Gemini reads its permissions and hooks from, the strongest first. */
export function readLayers(cwd: string, environment: Environment) {
	const folder = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
	const overrides = environment.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(folder, 'settings.json');
	const defaults = environment.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(overrides), 'system-defaults.json');
	const places = [
		overrides,
		join(cwd, '.gemini/settings.json'),
		join(geminiHome(environment), 'settings.json'),
		defaults,
	];
	return places.map(place => ({
		place,
		values: attempt(() => layerSchema.parse(readUsersJson(place, cause => new Error(cause)))) ?? layerSchema.parse({}),
	}));
}
