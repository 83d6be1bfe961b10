// The set-up command of a project. It comes from the user's settings alone: a repository must not choose what is run.
import {realpathSync} from 'node:fs';
import {homedir} from 'node:os';
import {join} from 'node:path';
import {ForklineError} from '../../errors.js';
import {gitEnvironment} from '../../git/git.js';
import {runAtLength} from '../../git/long-commands.js';
import {type ReadyWorktree, type WorktreeRequest, withWorktree} from '../../git/make-worktree.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions} from '../../model/sessions/session.js';
import {createStore, type Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {readOutputEnd} from '../../system/file-ends.js';
import {attempt, makeFolder, remove} from '../../system/files.js';
import {withInterruption} from '../../system/interruption.js';
import {slug} from '../../text/slug.js';
import {reportSetup} from './setup-progress.js';

const mostMinutes = 30;

type Setup = {project: Project; branch: string; argv: string[]};

/** A long command must not crowd out its output. */
const nameCommand = (argv: string[]) => argv.join(' ').replace(/^(.{50}).{2,}$/su, '$1…');

function followPath(written: string): string | undefined {
	const path = written.startsWith('~/') ? join(homedir(), written.slice(2)) : written;
	return attempt(() => realpathSync(path));
}

function findSetupCommand({root}: Project): string[] | undefined {
	const entries = Object.entries(readSettings().worktreeSetup);
	return entries.find(([path]) => followPath(path) === root)?.[1];
}

function explainFailure(argv: string[], failure: string, log: string): ForklineError {
	const output = readOutputEnd(log, 8);
	const cause = [`the set-up command \`${nameCommand(argv)}\` ${failure}`, ...output].join('\n');
	const hint = failure.startsWith('could not be started')
		? 'check the worktreeSetup setting: the program and each argument are separate strings, and no shell reads them'
		: 'mend that, or the worktreeSetup setting, then try again';
	return new ForklineError('setup-failed', cause, output.length > 0 ? `${hint}; all its output is in ${log}` : hint);
}

/** Runs the command at the top of a worktree. Its output is kept only if it fails. */
async function runSetupCommand({project, branch, argv}: Setup, top: string): Promise<void> {
	const [program = '', ...args] = argv;
	createStore(project);
	makeFolder(join(project.store, 'setup'));
	const log = join(project.store, 'setup', `${slug(branch) || 'branch'}.log`);
	remove(log);
	const began = process.uptime();

	function report(): void {
		const [line = null] = readOutputEnd(log, 1);
		reportSetup(top, {branch, command: nameCommand(argv), seconds: Math.floor(process.uptime() - began), line});
	}

	async function runOrFail(interruption: AbortSignal): Promise<void> {
		const timeout = AbortSignal.timeout(mostMinutes * 60_000);
		const signal = AbortSignal.any([interruption, timeout]);
		const env = {...gitEnvironment(), PWD: top};
		const failure = await runAtLength(program, args, {action: 'worktree set-up', cwd: top, env, log, signal});
		if (interruption.aborted) throw new ForklineError('interrupted', 'the set-up was interrupted', 'start again');
		if (timeout.aborted) throw explainFailure(argv, `did not end within ${mostMinutes} minutes`, log);
		if (failure) throw explainFailure(argv, failure, log);
	}

	report();
	const timer = setInterval(report, 500);
	try {
		await withInterruption(runOrFail);
		remove(log);
	} finally {
		clearInterval(timer);
		reportSetup(top, undefined);
	}
}

/** `withWorktree`, with the project's set-up. After a failure, a worktree in which a session runs is not removed. */
export function withReadyWorktree<Result>(
	project: Project,
	request: WorktreeRequest,
	use: (worktree: ReadyWorktree) => Promise<Result>,
): Promise<Result> {
	const argv = findSetupCommand(project);
	const setUp = argv && ((top: string) => runSetupCommand({project, branch: request.branch, argv}, top));
	const isInUse = (path: string) =>
		runningSessions(readJournal(project)).some(session => `${session.cwd}/`.startsWith(`${path}/`));
	return withWorktree({...request, setUp, isInUse}, use);
}
