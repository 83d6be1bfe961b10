// Runs the commands that change a repository or a worktree, and may take minutes.
// Short ones do not go through simple-git: it waits 50 ms after a git that prints nothing, so 5 ms become 59.

import {spawn} from 'node:child_process';
import {closeSync, openSync} from 'node:fs';
import {type SimpleGitOptions, simpleGit} from 'simple-git';
import {errorCode, explain, ForklineError} from '../errors.js';
import {logChild} from '../system/debug-log.js';
import {readOutputEnd} from '../system/file-ends.js';
import {attempt, remove} from '../system/files.js';
import {gitEnvironment, gitFailed, longTimeout, noOptionalLocks} from './git.js';

/** simple-git passes on only the variables and settings that it is told of. These are the user's own, as in their shell. */
function allowUsersSettings(): Partial<SimpleGitOptions> {
	const env = gitEnvironment();
	const names = Object.keys(env);
	return {
		allowEnvironment: names,
		allowConfig: names.filter(name => name.startsWith('GIT_CONFIG_KEY_')).flatMap(name => env[name] ?? []),
		// Its ban on abbreviated options is a variable, which would also reach the git that the user's hooks run.
		unsafe: {allowAbbreviatedOptions: true, allowUnsafeConfigEnvCount: env.GIT_CONFIG_PARAMETERS !== undefined},
	};
}

/** By itself, simple-git takes a git that was killed, or that failed without a word, for one that succeeded. */
const judgeExit: SimpleGitOptions['errors'] = (error, {exitCode, stdErr}) => {
	if (exitCode === 0) return error;
	if (error instanceof Error && stdErr.length === 0) return error;
	const ending = exitCode > 0 ? `it exited with code ${exitCode}` : 'it was ended before it had finished';
	return Buffer.concat([...stdErr, Buffer.from(`\n${ending}`)]);
};

/** These commands may take long, so they are ended only after a silence. */
export async function changeWorktrees(folder: string, change: 'add' | 'remove', args: string[]): Promise<void> {
	const action = `worktree ${change}`;
	const logEnd = logChild('git', action);
	try {
		const git = simpleGit({
			baseDir: folder,
			binary: ['git', noOptionalLocks],
			timeout: {block: longTimeout},
			errors: judgeExit,
			...allowUsersSettings(),
		});
		await git.raw(['worktree', change, ...args]);
		logEnd();
	} catch (error) {
		logEnd('it failed');
		throw gitFailed(action, folder, {reason: explain(error).message});
	}
}

export type LongRun = {
	/** What the child is run for. It goes in the debug log. */
	action: string;
	cwd: string;
	env: NodeJS.ProcessEnv;
	/** The file that gets its output. A pipe would fill up while the user is attached to a session. */
	log: string;
	signal: AbortSignal;
	/** Lets the child ask at this process's terminal. Its own children are then out of reach of a stop. */
	mayAsk?: boolean;
	onStart?: (pid: number) => void;
	/** Returns once it is safe to end the child. */
	beforeStop?: () => void;
};

/** A child that ignores the request to end is killed after this many milliseconds. */
const stopAllowance = 3000;

function describeEnd(exitCode: number | null, signal: string | null): string | undefined {
	if (exitCode === 0) return undefined;
	return exitCode === null ? `was ended by ${signal}` : `exited with code ${exitCode}`;
}

/** Runs a program with no terminal, and returns how it failed, if it did. An abort or an exit ends it and its children. */
export async function runAtLength(program: string, args: string[], options: LongRun): Promise<string | undefined> {
	const {action, cwd, env, log, signal, mayAsk, onStart, beforeStop} = options;
	const output = openSync(log, 'w', 0o600);
	const logEnd = logChild(program, action);
	const child = spawn(program, args, {cwd, env, detached: !mayAsk, stdio: ['ignore', output, output]});
	closeSync(output);
	const signalGroup = (name: NodeJS.Signals) =>
		mayAsk ? child.kill(name) : attempt(() => child.pid && process.kill(-child.pid, name));
	let killer: NodeJS.Timeout | undefined;

	function stop(): void {
		beforeStop?.();
		signalGroup('SIGTERM');
		killer = setTimeout(() => signalGroup('SIGKILL'), stopAllowance);
	}

	const ending = new Promise<string | undefined>(resolve => {
		child.on('error', error => resolve(`could not be started (${errorCode(error)})`));
		child.on('exit', (exitCode, name) => resolve(describeEnd(exitCode, name)));
	});
	signal.addEventListener('abort', stop);
	process.prependListener('exit', stop);
	attempt(() => child.pid && onStart?.(child.pid));
	if (signal.aborted) stop();
	const failure = await ending;
	if (signal.aborted) signalGroup('SIGKILL');
	clearTimeout(killer);
	signal.removeEventListener('abort', stop);
	process.off('exit', stop);
	logEnd(failure && `it ${failure}`);
	return failure;
}

/** Runs a git command with the user's hooks and credentials, and with no terminal to ask at. It throws with the end of its output. */
export async function runGitAtLength(cwd: string, args: [string, ...string[]], log: string): Promise<void> {
	const env = {...gitEnvironment(), GIT_TERMINAL_PROMPT: '0'};
	const failure = await runAtLength('git', args, {
		action: args[0],
		cwd,
		env,
		log,
		signal: AbortSignal.timeout(longTimeout),
	});
	const output = readOutputEnd(log, 8).map(withoutCredentials);
	remove(log);
	if (failure)
		throw new ForklineError(
			'git-failed',
			[`git ${args[0]} ${failure}`, ...output].join('\n'),
			'mend that, or run it in a shell',
		);
}

export const withoutCredentials = (text: string) => text.replace(/(https?:\/\/)[^/\s]*@/g, '$1');
