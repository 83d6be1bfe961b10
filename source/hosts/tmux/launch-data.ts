import {runFile} from '../../model/sessions/run-status.js';
import {isOfTheTerminal} from '../../system/terminal-environment.js';
import type {Launch} from '../host.js';

const isShellName = (name: string) => /^[A-Za-z_]\w*$/.test(name);

/**
 * The data that assets/launch.sh reads, so that no prompt or secret is on a command line. Each value has a line that
 * starts with its tag, and a `+` line for each further line of it.
 */
export function launchData({store, run, cwd, program, args, environment}: Launch): string {
	const variables = Object.entries(environment).filter(([name]) => isShellName(name) && !isOfTheTerminal(name));
	const entries = [
		`L${runFile(store, run, 'stderr')}`,
		`D${cwd}`,
		...variables.map(([name, value]) => `E${name}=${value}`),
		...[program, ...args].map(argument => `A${argument}`),
	];
	return `${entries.map(entry => entry.replaceAll('\n', '\n+')).join('\n')}\n.\n`;
}
