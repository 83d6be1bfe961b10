import {homedir} from 'node:os';
import {dirname, isAbsolute, join, resolve} from 'node:path';

function folder(variable: string, fallback: string): string {
	const {FORKLINE_HOME: home, [variable]: base} = process.env;
	if (home) return resolve(home);
	return join(base && isAbsolute(base) ? base : join(homedir(), fallback), 'forkline');
}

export const stateHome = () => folder('XDG_STATE_HOME', '.local/state');

export const settingsHome = () => folder('XDG_CONFIG_HOME', '.config');

/** For a process that Claude Code starts: its environment may not be that of the Forkline that made the plugin. */
export function useHomes(state: string, settings: string): void {
	if (state === stateHome() && settings === settingsHome()) return;
	process.env.FORKLINE_HOME = state === settings ? state : '';
	if (state !== stateHome()) process.env.XDG_STATE_HOME = dirname(state);
	if (settings !== settingsHome()) process.env.XDG_CONFIG_HOME = dirname(settings);
}

/** The plugin's own `forkline` and MCP server say where their store is. */
export function usePluginHomes(): void {
	const {FORKLINE_PLUGIN_STATE: state, FORKLINE_PLUGIN_SETTINGS: settings} = process.env;
	if (state && settings) useHomes(state, settings);
}
