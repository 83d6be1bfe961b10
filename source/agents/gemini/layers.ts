// The files that Gemini reads its permissions and hooks from.
import {dirname, join} from 'node:path';
import * as z from 'zod/mini';
import type {Environment} from '../../system/environment.js';
import {attempt} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';
import {geminiHome} from './home.js';

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const anything = z.optional(z.unknown());
const names = lenient(z.array(z.string()));

const schema = z.object({
	general: lenient(z.object({defaultApprovalMode: lenient(z.string())})),
	tools: lenient(
		z.object({allowed: names, core: anything, exclude: anything, confirmationRequired: anything, sandbox: anything}),
	),
	hooksConfig: lenient(z.object({enabled: lenient(z.boolean()), disabled: names})),
});

/** The strongest first. */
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
		values: attempt(() => schema.parse(readUsersJson(place, cause => new Error(cause)))) ?? schema.parse({}),
	}));
}
