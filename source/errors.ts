import {Hint, type Part, toHint} from './hints.js';

/** A failure that a user can act on: a stable code, the cause, and the next step. */
export class ForklineError extends Error {
	/** The next step as data, and in `hint` as a shell shows it. */
	readonly advice: Hint;
	readonly hint: string;

	constructor(
		readonly code: string,
		message: string,
		advice: string | Hint,
	) {
		super(message);
		this.advice = toHint(advice);
		this.hint = String(advice);
	}
}

/** A request may have been on its way, so the other machine may have acted on it. */
export class LinkLost extends ForklineError {}

export const usageError = (message: string, hint: string | Hint) => new ForklineError('usage', message, hint);

const inSandbox = 'this command runs in a sandbox, which';
const waysOutOfSandbox =
	'use Forkline\'s MCP tools or skills, which run outside it, or a terminal; the user can also add "forkline *" to `sandbox.excludedCommands` in Claude Code\'s settings';

/** It has the code of a disk that takes no writes, since in both cases Forkline can only read. */
export const sandboxError = (limit: string) =>
	new ForklineError('read-only', `${inSandbox} ${limit}`, waysOutOfSandbox);

export const unseenError = (pid: number) =>
	new ForklineError(
		'permission',
		`Forkline cannot see or signal process ${pid}, which was started outside this sandbox or container`,
		`run the command where that process was started; from a session, ${waysOutOfSandbox}`,
	);

export function errorCode(error: unknown): string | undefined {
	return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const systemErrors: Record<string, [code: string, cause: string, hint: string]> = {
	ENOSPC: ['disk-full', 'the disk is full', 'free some space, then try again'],
	EDQUOT: ['disk-full', 'the disk quota is used up', 'free some space, then try again'],
	EFBIG: ['disk-full', 'a file has reached its size limit', 'free some space or raise the limit, then try again'],
	EROFS: ['read-only', 'the disk is read-only', 'make it writable, or point FORKLINE_HOME at a folder that is'],
	EACCES: ['permission', 'permission was denied', 'check its owner and mode, then try again'],
	EPERM: ['permission', 'permission was denied', 'check its owner and mode, then try again'],
	ENOENT: ['not-found', 'a file or folder does not exist', 'check the path, then try again'],
	ENOTDIR: ['not-a-folder', 'a file stands where a folder is needed', 'move that file away, then try again'],
	EEXIST: ['not-a-folder', 'a file stands where a folder is needed', 'move that file away, then try again'],
	EISDIR: ['not-a-file', 'a folder stands where a file is needed', 'check the path, then try again'],
	ENAMETOOLONG: ['too-long', 'a file name is too long', 'use a shorter one'],
};

/** From now on, a write that is refused is put down to the sandbox, and not to the disk. */
export function blameSandbox(): void {
	systemErrors.EROFS = ['read-only', `${inSandbox} does not let it write there`, waysOutOfSandbox];
	systemErrors.EPERM = ['permission', `${inSandbox} does not permit that`, waysOutOfSandbox];
}

/** A failed copy or rename names two paths. When a disk is full or read-only, the destination is the one at fault. */
function findPathAtFault(error: Error, code: string): unknown {
	const isDiskFault = code === 'disk-full' || code === 'read-only';
	if (isDiskFault && 'dest' in error) return error.dest;
	return 'path' in error ? error.path : undefined;
}

function explainSystemError(error: Error): ForklineError | undefined {
	const systemCode = errorCode(error);
	const known = systemCode && systemErrors[systemCode];
	if (!known) return undefined;
	const [code, cause, hint] = known;
	const path = findPathAtFault(error, code);
	return new ForklineError(code, path ? `${cause}: ${path}` : cause, hint);
}

const unexpectedError = (message: string) =>
	new ForklineError('unexpected', message.trim(), 'run `forkline doctor`; if it finds nothing, report this');

/** Turns anything thrown into a cause and a hint. */
export function explain(error: unknown): ForklineError {
	if (error instanceof ForklineError) return error;
	if (error instanceof Error) return explainSystemError(error) ?? unexpectedError(error.message);
	return unexpectedError(String(error));
}

/** An error as JSON. */
export type Failure = {code: string; message: string; hint: readonly Part[]};

export function toFailure(error: unknown): Failure {
	const {code, message, advice} = explain(error);
	return {code, message: message.slice(0, 20_000), hint: advice.parts};
}

/** An error that another machine has raised. Its hint has been worded for this one. */
export const raisedOn = (machine: string, {code, message, hint}: Failure) =>
	new ForklineError(code, `on ${machine}, ${message}`, new Hint(hint));

export const shutOutWarning =
	"warning: this sandbox cannot see the sessions' processes, so each status is the last one known";
