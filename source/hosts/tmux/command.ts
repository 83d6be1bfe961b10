import {execFile} from 'node:child_process';
import {ForklineError} from '../../errors.js';
import {launchEnvironment} from '../../system/environment.js';

/** tmux ends a command at any argument that ends in a semicolon, unless that is escaped. */
const literal = (argument: string) => argument.replace(/;$/, '\\;');

/** Runs commands in one call, on the server at `socket`, or with none on the one that tmux itself would pick. */
export function tmux(socket: string | undefined, ...commands: string[][]): Promise<string> {
	const sequence = commands.flatMap((command, index) => [...(index > 0 ? [';'] : []), ...command.map(literal)]);
	// Without -u, tmux turns what is not ASCII into underscores under a C locale.
	const args = ['-u', ...(socket ? ['-S', socket] : []), ...sequence];
	// This is on the way to every launch, where loading execa would take longer than tmux does.
	return new Promise((resolve, reject) => {
		execFile(
			'tmux',
			args,
			{cwd: '/', env: launchEnvironment(), timeout: 20_000, maxBuffer: 1 << 24},
			(error, stdout, stderr) => {
				if (!error) return resolve(stdout.replace(/\n$/, ''));
				const hint = 'run `forkline doctor`, or set FORKLINE_HOST=background to do without tmux';
				reject(
					new ForklineError('tmux-failed', `tmux failed: ${stderr.trim() || error.code || 'it gave no answer'}`, hint),
				);
			},
		).stdin?.end();
	});
}
