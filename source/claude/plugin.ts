import {cpSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {build} from '../build.js';
import {makeFolder, readText, remove, writeWhole} from '../store/files.js';
import {settingsHome, stateHome} from '../store/home.js';
import {installRuntime, runtimePath} from '../store/runtime.js';
import {fill} from '../text/template.js';

export const pluginPath = () => runtimePath('current', 'plugin');

/** Makes the plugin from its template. Its paths lead through `runtime/current`, and so to the newest build. */
function writePlugin(folder: string): void {
	const plugin = join(folder, 'plugin');
	remove(plugin);
	cpSync(join(folder, 'assets', 'plugin'), plugin, {recursive: true});
	const values = {
		node: runtimePath('node'),
		runtime: runtimePath('current'),
		state: stateHome(),
		settings: settingsHome(),
		build,
	};
	const escaped = Object.fromEntries(
		Object.entries(values).map(([name, value]) => [name, JSON.stringify(value).slice(1, -1)]),
	);
	for (const file of ['hooks/hooks.json', '.claude-plugin/plugin.json']) {
		writeWhole(join(plugin, file), fill(readText(join(plugin, file)) ?? '', escaped));
	}
	// Claude Code puts a plugin's bin/ on its Bash tool's PATH.
	makeFolder(join(plugin, 'bin'));
	symlinkSync(runtimePath('current', 'cli.js'), join(plugin, 'bin', 'forkline'));
}

export const installPlugin = () => installRuntime(writePlugin);
