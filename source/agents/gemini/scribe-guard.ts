// A scribe runs in a home of its own. It has the user's sign-in, and none of the user's tools, rules, hooks or servers.
import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import type {Environment} from '../../system/environment.js';
import {listFolder, readText, tryStat, writeWhole} from '../../system/files.js';
import type {ScribeRequest} from '../scribe.js';
import {matchesAny} from '../scribe-process.js';
import {listSavedVariables} from './accounts.js';
import {geminiHome} from './home.js';
import {readSettingsIn, readSystemSettings, readTrust, type Settings} from './settings.js';

const readingTools = ['read_file', 'list_directory', 'glob', 'grep_search'];

const signInFiles = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id'];

/** Gemini lets a listed tool run whatever a rule says. So if a rule or a hook may limit reading, the scribe gets no tool. */
function mayLimitReading(cwd: string, environment: Environment): boolean {
	const folders = [geminiHome(environment), join(cwd, '.gemini')];
	const extensionsFolder = join(geminiHome(environment), 'extensions');
	const extensions = listFolder(extensionsFolder)
		.filter(name => name !== 'forkline')
		.map(name => join(extensionsFolder, name));
	const layers: Settings[] = [
		...Object.values(readSystemSettings(environment)),
		...folders.map(folder => readSettingsIn(folder)),
		...extensions.map(folder => readSettingsIn(folder, 'hooks/hooks.json')),
	];
	if (layers.some(({policyPaths, adminPolicyPaths, tools}) => policyPaths ?? adminPolicyPaths ?? tools?.core))
		return true;
	const hooks = layers.flatMap(layer => [...(layer.hooks?.BeforeTool ?? []), ...(layer.hooks?.AfterTool ?? [])]);
	if (hooks.some(({matcher}) => matchesAny(matcher, readingTools))) return true;

	const policies = [...folders, ...extensions].map(folder => join(folder, 'policies'));
	const files = policies.flatMap(folder => listFolder(folder).map(name => readText(join(folder, name)) ?? ''));
	const limits = files.filter(text => /deny|ask_user/.test(text));
	const manifests = extensions.map(folder => readSettingsIn(folder, 'gemini-extension.json').excludeTools);
	const lists = [...manifests, ...layers.flatMap(({tools}) => [tools?.exclude, tools?.confirmationRequired])];
	const excluded = lists.map(list => JSON.stringify(list ?? []));
	return [...limits, ...excluded].some(text => /["']\*["']|read|list_directory|glob|grep|search_file/i.test(text));
}

/** Gemini reads a project's settings once, as it starts, and only in a folder that the user trusts. */
function readSourcesProjectSettings({cwd, source, transcript}: ScribeRequest, environment: Environment): Settings {
	const startedAt = source.run?.startedAt ?? tryStat(transcript)?.mtimeMs ?? 0;
	const isOlder = (tryStat(join(cwd, '.gemini', 'settings.json'))?.ctimeMs ?? 0) <= startedAt;
	return isOlder && readTrust(cwd, environment) === 'trusted' ? readSettingsIn(join(cwd, '.gemini')) : {};
}

function describeSettings(request: ScribeRequest, environment: Environment) {
	const user = readSettingsIn(geminiHome(environment));
	const project = readSourcesProjectSettings(request, environment);
	return {
		context: {fileFiltering: {...user.context?.fileFiltering, ...project.context?.fileFiltering}},
		modelConfigs: {...user.modelConfigs, ...project.modelConfigs},
		advanced: {ignoreLocalEnv: true},
		privacy: user.privacy,
		billing: project.billing ?? user.billing,
		// This share of the window is never reached, so the conversation is never compressed.
		model: {compressionThreshold: 10},
		// With its check on, Gemini refuses to run without a screen in a folder that it does not trust.
		security: {auth: {...user.security?.auth, ...project.security?.auth}, folderTrust: {enabled: false}},
		// No other tool is loaded, so no rule can allow one.
		tools: {core: mayLimitReading(request.cwd, environment) ? [] : readingTools, useRipgrep: false},
		hooksConfig: {enabled: false},
		skills: {enabled: false},
		experimental: {enableAgents: false},
		general: {enableAutoUpdate: false, enableAutoUpdateNotification: false, plan: {enabled: false}},
	};
}

/** What a `.env` file may add: nothing that the source is known to have been without. */
function readSavedVariables({cwd, source}: ScribeRequest, environment: Environment): Environment {
	const [saved = {}] = listSavedVariables(cwd, environment);
	return Object.fromEntries(Object.entries(saved).filter(([name]) => source.account?.variables[name] !== ''));
}

/** Makes the scribe's folder its home, and returns the scribe's environment. */
export function prepareScribeHome(request: ScribeRequest, environment: Environment): Environment {
	const home = request.folder;
	writeWhole(join(home, '.gemini', 'settings.json'), JSON.stringify(describeSettings(request, environment)));
	for (const name of signInFiles) {
		const file = join(geminiHome(environment), name);
		if (tryStat(file)) symlinkSync(file, join(home, '.gemini', name));
	}
	const {GEMINI_WRITE_SYSTEM_MD: _writesFile, ...inherited} = environment;
	return {
		...readSavedVariables(request, environment),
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
