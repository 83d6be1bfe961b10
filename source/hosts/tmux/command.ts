import {ForklineError} from '../../errors.js';
import {launchEnvironment} from '../../system/environment.js';
import {type RunResult, run} from '../../system/run.js';

/** tmux ends a command at any argument that ends in a semicolon, unless that is escaped. */
const escapeSemicolon = (argument: string) => argument.replace(/;$/, '\\;');

/** Runs commands in one call, on the server at `socket`, or with none on the one that tmux itself would pick. */
export function tryTmux(socket: string | undefined, ...commands: string[][]): Promise<RunResult> {
	const sequence = commands.flatMap(command => [';', ...command.map(escapeSemicolon)]).slice(1);
	// Without -u, tmux turns what is not ASCII into underscores under a C locale.
	const args = ['-u', ...(socket ? ['-S', socket] : []), ...sequence];
	const action = commands.map(([name]) => name).join('; ');
	return run('tmux', args, {action, cwd: '/', env: launchEnvironment(), timeout: 20_000});
}

/** The same, for a caller that cannot go on after a failure. Returns what tmux printed. */
export async function tmux(socket: string | undefined, ...commands: string[][]): Promise<string> {
	const result = await tryTmux(socket, ...commands);
	if (result.ok) return result.value.replace(/\n$/, '');
	throw new ForklineError(
		'tmux-failed',
		`tmux failed: ${result.reason}`,
		'run `forkline doctor`, or set FORKLINE_HOST=background to do without tmux',
	);
}
