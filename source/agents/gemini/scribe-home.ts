// A scribe runs in a home of its own. It has the user's sign-in, and none of the user's tools, rules, hooks or servers.
import {mkdtempSync, symlinkSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {parse} from 'dotenv';
import type {Environment} from '../../system/environment.js';
import {listFolder, makeFolder, readText, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {geminiHome, userHome} from './home.js';
import {readSettingsIn, readTrust, type Settings} from './settings.js';
import {withoutNesting} from './variables.js';

const readingTools = ['read_file', 'list_directory', 'glob', 'grep_search'];

const signInFiles = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id'];

/** Gemini lets a listed tool run whatever a rule says. So if a rule may limit reading, the scribe gets no tool. */
function mayLimitReading(folders: string[], layers: Settings[]): boolean {
	if (layers.some(({policyPaths, adminPolicyPaths, tools}) => policyPaths ?? adminPolicyPaths ?? tools?.core))
		return true;
	const policies = folders.map(folder => join(folder, 'policies'));
	const files = policies.flatMap(folder => listFolder(folder).map(name => readText(join(folder, name)) ?? ''));
	const limits = files.filter(text => /deny|ask_user/.test(text));
	const excluded = layers.map(({tools}) => JSON.stringify(tools?.exclude ?? []));
	return [...limits, ...excluded].some(text => /["']\*["']|read|list_directory|glob|grep|search_file/i.test(text));
}

function describeSettings(cwd: string, environment: Environment) {
	const folders = [geminiHome(environment), join(cwd, '.gemini')];
	const layers = folders.map(readSettingsIn);
	const [{security, context, modelConfigs, privacy, billing} = {}] = layers;
	return {
		context,
		modelConfigs,
		privacy,
		billing,
		// With its check on, Gemini refuses to run without a screen in a folder that it does not trust.
		security: {auth: security?.auth, folderTrust: {enabled: false}},
		// No other tool is loaded, so no rule can allow one.
		tools: {core: mayLimitReading(folders, layers) ? [] : readingTools, useRipgrep: false},
		hooksConfig: {enabled: false},
		skills: {enabled: false},
		experimental: {enableAgents: false},
		general: {enableAutoUpdate: false, enableAutoUpdateNotification: false, plan: {enabled: false}},
	};
}

function listParents(folder: string): string[] {
	return dirname(folder) === folder ? [folder] : [folder, ...listParents(dirname(folder))];
}

/** The sign-in that Gemini would take from a `.env` file. It looks in a project only if the user trusts that. */
function readSavedVariables(cwd: string, environment: Environment): Environment {
	const folders = [...(readTrust(cwd, environment) === 'trusted' ? listParents(cwd) : []), userHome(environment)];
	const file = folders.flatMap(folder => [join(folder, '.gemini', '.env'), join(folder, '.env')]).find(tryStat);
	const saved = Object.entries(parse((file && readText(file)) ?? ''));
	return Object.fromEntries(saved.filter(([name]) => /^(GEMINI_API_KEY|GOOGLE_|(HTTPS?|NO)_PROXY$)/i.test(name)));
}

export function makeScribeFolder(): string {
	makeFolder(join(stateHome(), 'scribes'));
	return mkdtempSync(join(stateHome(), 'scribes', 'gemini-'));
}

/** Makes a folder the scribe's home, and returns the scribe's environment. */
export function prepareScribeHome(home: string, cwd: string, environment: Environment): Environment {
	writeWhole(join(home, '.gemini', 'settings.json'), JSON.stringify(describeSettings(cwd, environment)));
	for (const name of signInFiles) {
		const file = join(geminiHome(environment), name);
		if (tryStat(file)) symlinkSync(file, join(home, '.gemini', name));
	}
	const {GEMINI_WRITE_SYSTEM_MD: _writesFile, ...inherited} = withoutNesting(environment);
	return {
		...readSavedVariables(cwd, environment),
		...inherited,
		GEMINI_CLI_HOME: home,
		// In a folder that it does not trust, Gemini loads none of the project's settings, and starts no hook or server.
		GEMINI_CLI_TRUST_WORKSPACE: 'false',
		GEMINI_SANDBOX: 'false',
		GEMINI_CLI_NO_RELAUNCH: 'true',
		// Gemini writes the whole conversation there when a request fails.
		TMPDIR: home,
	};
}
