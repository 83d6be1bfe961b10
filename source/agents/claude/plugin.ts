import {chmodSync, cpSync} from 'node:fs';
import {join} from 'node:path';
import {build} from '../../build.js';
import {runtimePath} from '../../store/runtime.js';
import {installFolder, readAsset} from '../../system/assets.js';
import {remove, writeWhole} from '../../system/files.js';
import {settingsHome, stateHome} from '../../system/home.js';
import {fill, quoteForShell} from '../../text/template.js';

export const pluginPath = (forReceiver: boolean) => runtimePath('current', forReceiver ? 'receiver-plugin' : 'plugin');

/**
 * What a receiver's copy does without, to get to its first line sooner: waiting for the MCP server, since it has a
 * document to read first; and a courier at start-up, since the hook of its first prompt rings for one.
 */
const lighten = (text: string) =>
	text.replace('"alwaysLoad": true', '"alwaysLoad": false').replace('"matcher": "startup|', '"matcher": "');

/** Makes the plugin from its template. Its paths lead through `runtime/current`, and so to the newest build. */
export function writePlugin(plugin: string, forReceiver = false): void {
	function write(file: string, values: Record<string, string>): void {
		const template = readAsset(`plugin/${file}`);
		writeWhole(join(plugin, file), fill(forReceiver ? lighten(template) : template, values));
	}
	remove(plugin);
	cpSync(join(installFolder(), 'assets', 'plugin'), plugin, {recursive: true});
	const paths = {
		node: runtimePath('node'),
		runtime: runtimePath('current'),
		state: stateHome(),
		settings: settingsHome(),
		build,
	};
	const quoted = (quote: (value: string) => string) =>
		Object.fromEntries(Object.entries(paths).map(([name, value]) => [name, quote(value)]));
	for (const file of ['hooks/hooks.json', '.claude-plugin/plugin.json', '.mcp.json'])
		write(
			file,
			quoted(value => JSON.stringify(value).slice(1, -1)),
		);
	write('skills/handoff/SKILL.md', {template: readAsset('templates/document.md')});
	// Claude Code puts a plugin's bin/ on its Bash tool's PATH.
	write('bin/forkline', quoted(quoteForShell));
	chmodSync(join(plugin, 'bin/forkline'), 0o700);
}

export function writeInto(folder: string): void {
	writePlugin(join(folder, 'plugin'));
	writePlugin(join(folder, 'receiver-plugin'), true);
}
