import {chmodSync, cpSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {build} from '../build.js';
import {installFolder, readAsset} from '../store/assets.js';
import {remove, writeWhole} from '../store/files.js';
import {settingsHome, stateHome} from '../store/home.js';
import {installRuntime, runtimePath} from '../store/runtime.js';
import {fill, shellWord} from '../text/template.js';

/** Claude waits for the MCP server as it starts. A receiver has a document to read first, so its copy does not. */
export const pluginPath = (forReceiver: boolean) => runtimePath('current', forReceiver ? 'receiver-plugin' : 'plugin');

/** Makes the plugin from its template. Its paths lead through `runtime/current`, and so to the newest build. */
export function writePlugin(folder: string): void {
	const plugin = join(folder, 'plugin');
	const write = (file: string, values: Record<string, string>) =>
		writeWhole(join(plugin, file), fill(readAsset(`plugin/${file}`), values));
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
	write('bin/forkline', quoted(shellWord));
	chmodSync(join(plugin, 'bin/forkline'), 0o700);
}

function writeBoth(folder: string): void {
	writePlugin(folder);
	const servers = join(folder, 'receiver-plugin', '.mcp.json');
	remove(dirname(servers));
	cpSync(join(folder, 'plugin'), dirname(servers), {recursive: true});
	writeWhole(servers, readFileSync(servers, 'utf8').replace('"alwaysLoad": true', '"alwaysLoad": false'));
}

export const installPlugin = () => installRuntime(writeBoth);
