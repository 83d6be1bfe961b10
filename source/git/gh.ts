// Runs gh, and says in Forkline's own words why it gave no answer.
import type * as z from 'zod/mini';
import {findExecutable} from '../system/executable.js';
import {parseJson} from '../system/files.js';
import {fail, type Result, succeed} from '../system/result.js';
import {type RunFailure, type RunResult, run} from '../system/run.js';
import {gitEnvironment} from './environment.js';
import {describeIfTooOld} from './versions.js';

const timeout = 4000;

/** Only commands that read are ever run. */
type ReadingCommand = ['pr' | 'issue', 'list' | 'view' | 'checks', ...string[]] | ['--version'];

const plainOutput = {
	GH_PROMPT_DISABLED: '1',
	GH_NO_UPDATE_NOTIFIER: '1',
	NO_COLOR: '1',
	CLICOLOR_FORCE: '0',
	GH_FORCE_TTY: undefined,
};

const signedOutExitCode = 4;

export async function runGh(cwd: string, args: ReadingCommand): Promise<RunResult> {
	const program = findExecutable('gh');
	if (!program) return {ok: false, kind: 'not-started', reason: 'gh is not installed', stdout: '', stderr: ''};
	const env = {...gitEnvironment(), ...plainOutput};
	return run(program, args, {action: args.slice(0, 2).join(' '), cwd, env, timeout});
}

/** It costs a process, so it is asked only after a sign of an old gh. */
export async function describeGhIfTooOld(): Promise<string | undefined> {
	const result = await runGh('/', ['--version']);
	return result.ok ? describeIfTooOld('gh', result.value) : undefined;
}

/** gh's own words are not kept: they may hold a URL with credentials. */
export async function describeGhFailure({kind, exitCode, stderr, reason}: RunFailure, otherwise = 'gh failed') {
	if (kind === 'not-started') return findExecutable('gh') ? `${otherwise}: ${reason}` : reason;
	if (kind === 'timed-out') return `gh gave no answer within ${timeout / 1000} s`;
	if (/unknown (flag|command|JSON field)/i.test(stderr)) return (await describeGhIfTooOld()) ?? otherwise;
	if (/git remotes/i.test(stderr)) return 'the repository has no remote that gh knows';
	if (exitCode === signedOutExitCode || /auth login|HTTP 401|401 Unauthorized/.test(stderr)) return 'gh is signed out';
	return otherwise;
}

/** `otherwise` is the reason for a failure that has no known cause. */
export async function askGh<Value>(
	cwd: string,
	args: ReadingCommand,
	schema: z.ZodMiniType<Value>,
	otherwise = 'gh failed',
): Promise<Result<Value>> {
	const result = await runGh(cwd, args);
	if (!result.ok) return fail(await describeGhFailure(result, otherwise));
	const value = parseJson(result.value, schema);
	return value === undefined ? fail(otherwise) : succeed(value);
}
