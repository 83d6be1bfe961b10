import {runtimePath} from '../../store/runtime.js';
import {settingsHome, stateHome} from '../../system/home.js';
import {quoteForShell} from '../../text/template.js';

/** The start of a shell command by which tmux calls Forkline. tmux would show its output over the pane, so it has none. */
export function callBack(action: 'next' | 'look', socket: string): string {
	const homes = [`FORKLINE_PLUGIN_STATE=${stateHome()}`, `FORKLINE_PLUGIN_SETTINGS=${settingsHome()}`];
	const words = ['env', ...homes, runtimePath('node'), runtimePath('current', 'cli.js'), 'from-tmux', action, socket];
	return `>/dev/null 2>&1 ${words.map(quoteForShell).join(' ')}`;
}
