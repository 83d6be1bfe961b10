import {chmodSync, cpSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from '../../build.js';
import {projectsFolder} from '../../store/project.js';
import {runtimePath} from '../../store/runtime.js';
import {installFolder, readAsset} from '../../system/assets.js';
import {remove, writeWhole} from '../../system/files.js';
import {settingsHome, stateHome} from '../../system/home.js';
import {fill, quoteForShell} from '../../text/template.js';
import {allowedTools} from './hooks.js';
import {toPattern} from './settings.js';

const folderName = (forReceiver: boolean) => (forReceiver ? 'receiver-plugin' : 'plugin');

export const pluginPath = (forReceiver: boolean) => runtimePath('current', folderName(forReceiver));

/**
 * A receiver's copy gets to its first line sooner. It does not wait for the MCP server, since it has a document to
 * read first. And it starts no delivery of messages at start-up, since the hook of its first prompt rings for one.
 */
const adaptForReceiver = (template: string) =>
	template.replace('"alwaysLoad": true', '"alwaysLoad": false').replace('"matcher": "startup|', '"matcher": "');

/** It takes the place of the hook that allows this command. */
export const autoclearRule = 'Bash(forkline autoclear now)';

/**
 * Claude Code runs a hook on Bash, whatever its `if` says, for each command with a variable or a substitution in it.
 * So a session that Forkline launches gets a rule instead. In other sessions, the hook starts Node only for that command.
 */
function dropShellHook(path: string): void {
	const file: {hooks: {PreToolUse: {matcher: string}[]}} = JSON.parse(readFileSync(path, 'utf8'));
	file.hooks.PreToolUse = file.hooks.PreToolUse.filter(({matcher}) => matcher !== 'Bash');
	writeWhole(path, JSON.stringify(file));
}

const escapeForJson = (value: string) => JSON.stringify(value).slice(1, -1);

/** The values that the plugin's files are filled with. The paths lead through `runtime/current`, to the newest build. */
const pluginValues = (quote: (value: string) => string) => ({
	node: quote(runtimePath('node')),
	runtime: quote(runtimePath('current')),
	state: quote(stateHome()),
	settings: quote(settingsHome()),
	reviewRule: quote(`Read(/${toPattern(projectsFolder())}/*/reviews/*.md)`),
	build: quote(build),
	allowedTools: quote(allowedTools.source),
});

/** Makes the plugin in a folder, from its template. */
export function writePlugin(folder: string, forReceiver = false): void {
	function fillFile(file: string, values: Record<string, string>): void {
		const template = readAsset(`plugin/${file}`);
		writeWhole(join(folder, file), fill(forReceiver ? adaptForReceiver(template) : template, values));
	}

	remove(folder);
	cpSync(join(installFolder(), 'assets', 'plugin'), folder, {recursive: true});
	for (const file of ['hooks/hooks.json', '.claude-plugin/plugin.json', '.mcp.json']) {
		fillFile(file, pluginValues(escapeForJson));
	}
	fillFile('skills/handoff/SKILL.md', {template: readAsset('templates/document.md')});
	// Claude Code puts a plugin's bin/ on its Bash tool's PATH.
	fillFile('bin/forkline', pluginValues(quoteForShell));
	chmodSync(join(folder, 'bin/forkline'), 0o700);
}

export function writeInto(buildFolder: string): void {
	for (const forReceiver of [false, true]) {
		const folder = join(buildFolder, folderName(forReceiver));
		writePlugin(folder, forReceiver);
		dropShellHook(join(folder, 'hooks/hooks.json'));
	}
}
