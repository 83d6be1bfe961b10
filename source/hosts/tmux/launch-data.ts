import {runFile} from '../../model/sessions/run-status.js';
import {isOfTheTerminal} from '../../system/terminal-environment.js';
import type {Launch} from '../host.js';

const isShellName = (name: string) => /^[A-Za-z_]\w*$/.test(name);

/** The variables that a pane takes from the launching shell. Its colours are its own, whatever that terminal had. */
export const listVariables = (environment: Launch['environment']) =>
	Object.entries(environment).filter(([name]) => isShellName(name) && !isOfTheTerminal(name) && name !== 'COLORTERM');

/**
 * The data that assets/launch.sh reads, so that no prompt or secret is on a command line. Each value has a line that
 * starts with its tag, and a `+` line for each further line of it.
 */
export function launchData({store, run, cwd, program, args, environment}: Launch): string {
	const entries = [
		`L${runFile(store, run, 'stderr')}`,
		`D${cwd}`,
		...listVariables(environment).map(([name, value]) => `E${name}=${value}`),
		...[program, ...args].map(argument => `A${argument}`),
	];
	return `${entries.map(entry => entry.replaceAll('\n', '\n+')).join('\n')}\n.\n`;
}
