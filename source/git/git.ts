// Runs short git commands. A caller tells git's definite "no" from a failure, and throws `gitFailed` for the rest.
import {ForklineError} from '../errors.js';
import {type RunOptions, type RunResult, run, runSync} from '../system/run.js';
import {describeIfTooOld, parseVersion} from './versions.js';

/** Git sets most of these for its own hooks. Each would send a call to another repository, or to a part of one. */
const choosingRepository = [
	'GIT_ALTERNATE_OBJECT_DIRECTORIES',
	'GIT_CEILING_DIRECTORIES',
	'GIT_COMMON_DIR',
	'GIT_CONFIG',
	'GIT_DIR',
	'GIT_GRAFT_FILE',
	'GIT_IMPLICIT_WORK_TREE',
	'GIT_INDEX_FILE',
	'GIT_INTERNAL_SUPER_PREFIX',
	'GIT_NAMESPACE',
	'GIT_OBJECT_DIRECTORY',
	'GIT_PREFIX',
	'GIT_QUARANTINE_PATH',
	'GIT_REFERENCE_BACKEND',
	'GIT_REPLACE_REF_BASE',
	'GIT_SHALLOW_FILE',
	'GIT_WORK_TREE',
];

/** These would change what Forkline's own arguments mean. */
const changingArguments = [
	'GIT_DIFF_OPTS',
	'GIT_GLOB_PATHSPECS',
	'GIT_ICASE_PATHSPECS',
	'GIT_LITERAL_PATHSPECS',
	'GIT_NOGLOB_PATHSPECS',
];

const withheld = new Set([...choosingRepository, ...changingArguments]);

/** The user's environment, as git and gh get it. */
export function gitEnvironment(): NodeJS.ProcessEnv {
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !withheld.has(name)));
}

/** Optional locks are off, so that looking at a repository never gets in the way of a session that works in it. */
export const noOptionalLocks = '--no-optional-locks';

const gitTimeout = 60_000;

/** For packing a large history, and for a checkout, whose filters and hook may download or build. */
export const longTimeout = 30 * 60_000;

/** Each of these, as a user may have set it, would change output that Forkline parses. */
const fixedSettings = [
	'color.ui=false',
	'diff.suppressBlankEmpty=false',
	'i18n.logOutputEncoding=UTF-8',
	'log.showSignature=false',
].flatMap(setting => ['-c', setting]);

/** The first argument is the command's name, and is all that the debug log is told. */
export type GitArguments = readonly [command: string, ...rest: string[]];

/** Git's messages are read, so they must be in English. The rest of the locale stays the user's, for their filters. */
const runOptions = (action: string) => ({action, env: {...gitEnvironment(), LANGUAGE: 'en'}, timeout: gitTimeout});

/** Variables, settings, standard input and a time limit for one call alone. */
export type GitOverrides = Pick<RunOptions, 'env' | 'input' | 'timeout' | 'onOutput' | 'output' | 'detached'> & {
	settings?: string[];
};

export function runGit(folder: string, args: GitArguments, overrides: GitOverrides = {}): Promise<RunResult> {
	const options = runOptions(args[0]);
	const settings = [...fixedSettings, ...(overrides.settings ?? []).flatMap(setting => ['-c', setting])];
	const env = {...options.env, ...overrides.env};
	return run('git', [noOptionalLocks, '-C', folder, ...settings, ...args], {...options, ...overrides, env});
}

/** For tidying up while the process exits. It does not return until git has ended. */
export function runGitSync(folder: string, args: GitArguments, input?: string): RunResult {
	return runSync('git', [noOptionalLocks, '-C', folder, ...fixedSettings, ...args], {...runOptions(args[0]), input});
}

/** A path that git takes as it is, and not as a pattern. */
export const literalPath = (path: string) => `:(literal)${path}`;

export const findGitPath = (top: string, name: string) =>
	gitOutput(top, ['rev-parse', '--path-format=absolute', '--git-path', name]);

/** For a question about a git folder alone, whose checkout may be gone. It does not return until git has ended. */
export function runInGitFolder(gitFolder: string, args: GitArguments): RunResult {
	const place = ['-C', gitFolder, '--git-dir=.', '--work-tree=.'];
	return runSync('git', [noOptionalLocks, ...place, ...fixedSettings, ...args], runOptions(args[0]));
}

/** Git's version is asked for only once it has refused a command line. */
function blameVersion(reason: string): string | undefined {
	if (!/usage: git|unknown option|unrecognized argument/i.test(reason)) return undefined;
	const result = runSync('git', ['version'], runOptions('version'));
	return result.ok ? describeIfTooOld('git', result.value) : undefined;
}

type Failure = {reason: string; kind?: string};

export function gitFailed(command: string, folder: string, {reason, kind}: Failure): ForklineError {
	const tooOld = blameVersion(reason);
	if (tooOld) return new ForklineError('git-failed', `git ${command} failed: ${tooOld}`, 'upgrade git, then try again');
	const hint =
		kind === 'not-started'
			? 'install git, or put it on your PATH, then try again'
			: `mend what git names in ${folder}, then try again`;
	const oneLine = reason
		.trim()
		.split(/\s*\n\s*/)
		.join('; ');
	return new ForklineError('git-failed', `git ${command} failed: ${oneLine}`, hint);
}

export const splitLines = (output: string, separator = '\n') => output.split(separator).filter(Boolean);

/** The lines that a command prints. It throws if the command fails. */
export async function gitLines(
	folder: string,
	args: GitArguments,
	separator = '\n',
	overrides?: GitOverrides,
): Promise<string[]> {
	const result = await runGit(folder, args, overrides);
	if (!result.ok) throw gitFailed(args[0], folder, result);
	return splitLines(result.value, separator);
}

/** What a command prints, without its last line break. It throws if the command fails. */
export async function gitOutput(folder: string, args: GitArguments, overrides?: GitOverrides): Promise<string> {
	const result = await runGit(folder, args, overrides);
	if (!result.ok) throw gitFailed(args[0], folder, result);
	return result.value.replace(/\n$/, '');
}

/** For a command that says "no" with exit code 1: what it printed, or nothing for "no". It throws for any other failure. */
export async function askGit(folder: string, args: GitArguments): Promise<string | undefined> {
	const result = await runGit(folder, args);
	if (result.ok) return result.value.replace(/\n$/, '');
	// Git gives a damaged reference the exit code of one that is absent. Only its warning tells them apart.
	const isDamaged = result.stderr.includes('broken ref');
	if (result.exitCode === 1 && !isDamaged) return undefined;
	throw gitFailed(args[0], folder, result);
}

/** Nothing if git is not installed. */
export async function readGitVersion(): Promise<string | undefined> {
	const result = await run('git', ['version'], runOptions('version'));
	if (result.ok) return parseVersion(result.value) ?? result.value.trim();
	if (result.kind === 'not-started') return undefined;
	throw gitFailed('version', 'its installation', result);
}
