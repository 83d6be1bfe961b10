import {ForklineError} from '../../errors.js';
import {type RunResult, run} from '../../system/run.js';
import {tmuxEnvironment} from './environment.js';

/** tmux ends a command at any argument that ends in a semicolon, unless that is escaped. */
const escapeSemicolon = (argument: string) => argument.replace(/;$/, '\\;');

/** For an argument that tmux reads as a format. */
export const escapeFormat = (text: string) => text.replaceAll('#', '##');

type Call = {
	/** With none, it is the server that tmux itself would pick. */
	socket?: string;
	commands: string[][];
	/** Lines in the language of tmux.conf, which run after the commands. They are on no command line. */
	script?: string;
};

export function callTmux({socket, commands, script}: Call): Promise<RunResult> {
	const all = script ? [...commands, ['source-file', '-']] : commands;
	const sequence = all.flatMap(command => [';', ...command.map(escapeSemicolon)]).slice(1);
	// Without -u, tmux turns what is not ASCII into underscores under a C locale.
	const args = ['-u', ...(socket ? ['-S', socket] : []), ...sequence];
	const action = all.map(([name]) => name).join('; ');
	return run('tmux', args, {action, cwd: '/', env: tmuxEnvironment(), input: script, timeout: 20_000});
}

/** What tmux printed, for a caller that cannot go on after a failure. */
export function requireOutput(result: RunResult): string {
	if (result.ok) return result.value.replace(/\n$/, '');
	throw new ForklineError(
		'tmux-failed',
		`tmux failed: ${result.reason}`,
		'run `forkline doctor`, or set FORKLINE_HOST=background to do without tmux',
	);
}

export const tryTmux = (socket: string | undefined, ...commands: string[][]) => callTmux({socket, commands});

export const tmux = async (socket: string | undefined, ...commands: string[][]) =>
	requireOutput(await tryTmux(socket, ...commands));
