import {homedir} from 'node:os';
import {dirname, isAbsolute, join, resolve} from 'node:path';

/** FORKLINE_HOME if it is set, else Forkline's folder in the XDG base folder, whose variable must be absolute. */
function findHome(xdgVariable: string, defaultBase: string): string {
	if (process.env.FORKLINE_HOME) return resolve(process.env.FORKLINE_HOME);
	const given = process.env[xdgVariable];
	const base = given && isAbsolute(given) ? given : join(homedir(), defaultBase);
	return join(base, 'forkline');
}

export const stateHome = () => findHome('XDG_STATE_HOME', '.local/state');

export const settingsHome = () => findHome('XDG_CONFIG_HOME', '.config');

/** Points this process at the given folders. A process that Claude Code starts may have another environment. */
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

/** No shell has seen a path that was typed into a form, so `~` is expanded here. */
export const resolveTypedPath = (folder: string, path: string) =>
	/^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(folder, path);
