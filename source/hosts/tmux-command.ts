import {execa} from 'execa';
import {launchEnvironment} from '../claude/environment.js';
import {ForklineError} from '../errors.js';

/** tmux ends a command at any argument that ends in a semicolon, unless that is escaped. */
const literal = (argument: string) => argument.replace(/;$/, '\\;');

/** Runs commands in one call, on the server at `socket`, or with none on the one that tmux itself would pick. */
export async function tmux(socket: string | undefined, ...commands: string[][]): Promise<string> {
	const sequence = commands.flatMap((command, index) => [...(index > 0 ? [';'] : []), ...command.map(literal)]);
	// Without -u, tmux turns what is not ASCII into underscores under a C locale.
	const args = ['-u', ...(socket ? ['-S', socket] : []), ...sequence];
	const options = {
		cwd: '/',
		env: launchEnvironment(),
		extendEnv: false,
		stdin: 'ignore',
		reject: false,
		timeout: 20_000,
	} as const;
	const {failed, stdout, stderr, shortMessage} = await execa('tmux', args, options);
	if (!failed) return stdout;
	throw new ForklineError(
		'tmux-failed',
		`tmux failed: ${stderr || shortMessage}`,
		'run `forkline doctor`, or set FORKLINE_HOST=background to do without tmux',
	);
}
