// Merges or squashes in a checkout, with the user's own hooks and settings. A merge that stops short of its commit is undone.

import {join} from 'node:path';
import * as z from 'zod/mini';
import {explain, ForklineError} from '../errors.js';
import {hint, step} from '../hints.js';
import {readOutputEnd} from '../system/file-ends.js';
import {attempt, readJson, readText, remove, tryStat, writeWhole} from '../system/files.js';
import {count} from '../text/template.js';
import {headCommit} from './branches.js';
import {askGit, gitEnvironment, gitFailed, gitLines, gitOutput, runGitSync} from './git.js';
import {isAncestor} from './history.js';
import {runAtLength} from './long-commands.js';
import {parseUnmerged, readTree} from './trial-merge.js';
import {findRecord} from './worktrees.js';

/** The merge of `tip` into the commit `from` is expected to give `tree`. `pid` is the git that works on it. */
const noteSchema = z.object({
	branch: z.optional(z.string()),
	from: z.string(),
	tip: z.string(),
	tree: z.optional(z.string()),
	pid: z.optional(z.int()),
});

type MergeNote = z.infer<typeof noteSchema>;

const findNote = (checkout: string) => join(findRecord(checkout), 'forkline-merge.json');

/** The note lets the next command take back a merge whose process was killed outright. */
const writeMergeNote = (checkout: string, note: MergeNote) =>
	writeWhole(findNote(checkout), JSON.stringify({v: 1, ...note}));

const removeMergeNote = (checkout: string) => remove(findNote(checkout));

/** Git holds this lock while it writes a checkout's files, and must not be ended then. Returns whether it is free. */
function waitForIndex(checkout: string): boolean {
	const lock = join(findRecord(checkout), 'index.lock');
	const sleeper = new Int32Array(new SharedArrayBuffer(4));
	for (let waited = 0; waited < 10_000 && tryStat(lock); waited += 20) Atomics.wait(sleeper, 0, 0, 20);
	return !tryStat(lock);
}

/** An editor runs `git status` as the merged files appear, and that takes the index's lock for a moment. */
function readGit(checkout: string, args: [string, ...string[]], input?: string): string {
	for (let tries = 1; ; tries++) {
		const result = runGitSync(checkout, args, input);
		if (result.ok) return result.value;
		if (tries === 3 || !waitForIndex(checkout)) throw gitFailed(args[0], checkout, result);
	}
}

/** Compares the files, or with `--cached` the index, with a tree. */
const matches = (checkout: string, ...what: string[]) =>
	runGitSync(checkout, ['diff', '--quiet', '--no-ext-diff', '--no-textconv', '--ignore-submodules', ...what, '--']).ok;

const isJustAt = (checkout: string, tree: string | undefined) =>
	tree !== undefined && matches(checkout, '--cached', tree) && matches(checkout, tree);

const isOwnMerge = (checkout: string, {tip}: MergeNote) =>
	readText(join(findRecord(checkout), 'MERGE_HEAD'))?.trim() === tip;

/** From version 2.34 on, git names what its merge wrote, drivers and conflicts included. */
const realResult = 'AUTO_MERGE';

/** `filter` is that of git's `--diff-filter`. */
const listStaged = (checkout: string, filter: string) =>
	readGit(checkout, ['diff-index', '--cached', '--name-only', `--diff-filter=${filter}`, '-z', 'HEAD', '--']);

/** A hook, a session or the user may have edited or staged files meanwhile. Nothing is undone before the stash has those. */
function stashEdits(checkout: string, {branch, from, tip, tree}: MergeNote): boolean {
	// A stash takes no conflict, nor a file that has been written where the merge deleted one.
	readGit(checkout, ['update-index', '--add', '--remove', '-z', '--stdin'], listStaged(checkout, 'DU'));
	if ([from, tree, realResult].some(each => isJustAt(checkout, each))) return false;
	const stash = readGit(checkout, ['stash', 'create']).trim();
	const message = `Forkline: edits made while ${branch ?? tip} was being landed`;
	if (stash) readGit(checkout, ['stash', 'store', '--message', message, stash]);
	return stash !== '';
}

function resetMerge(checkout: string, note: MergeNote): boolean {
	const isStashed = stashEdits(checkout, note);
	// Git will not undo a merged file that has been edited since.
	if (isStashed)
		readGit(checkout, ['checkout-index', '--force', '--index', '-z', '--stdin'], listStaged(checkout, 'd'));
	// A hook may have rewritten a file as it was, which git takes for an edit until it has looked.
	runGitSync(checkout, ['update-index', '-q', '--refresh']);
	readGit(checkout, ['reset', '--quiet', '--merge']);
	return isStashed;
}

/** It is synchronous, since the process may be exiting. A commit that was made stays. Returns whether edits made in the checkout meanwhile were stashed. */
function undoMerge(checkout: string, note: MergeNote): boolean {
	waitForIndex(checkout);
	const isCommitted = readGit(checkout, ['rev-parse', 'HEAD']).trim() !== note.from;
	if (isCommitted && isOwnMerge(checkout, note)) readGit(checkout, ['merge', '--quit']);
	const isStashed = !isCommitted && resetMerge(checkout, note);
	removeMergeNote(checkout);
	return isStashed;
}

/** Takes back a merge whose process was killed, but only if the checkout is just as that merge left it. */
export function undoAbandonedMerge(checkout: string): void {
	const note = readJson(findNote(checkout), noteSchema);
	if (!note) return;
	const {pid, tree} = note;
	if (pid && [-pid, pid].some(each => attempt(() => process.kill(each, 0)))) {
		const cause = `git is still at work on an earlier landing in ${checkout}`;
		throw new ForklineError('busy', cause, `wait for process ${pid} to end, then try again`);
	}
	const isAsLeft = isJustAt(checkout, tree) || (isOwnMerge(checkout, note) && isJustAt(checkout, realResult));
	if (isAsLeft) undoMerge(checkout, note);
	else removeMergeNote(checkout);
}

export type Merge = MergeNote & {
	checkout: string;
	branch: string;
	base: string;
	squash: boolean;
	/** The user is at this process's terminal, where a signing key's passphrase can be asked for. */
	mayAsk?: boolean;
	/** The folder of hooks, for a checkout that lacks it. */
	hooks?: string;
	/** The file that gets what git and its hooks print. */
	log: string;
	signal: AbortSignal;
};

/** A merge that met these conflicts, and was taken back with nothing else to tell. */
export class MergeConflict extends ForklineError {
	readonly files: string[];

	constructor(message: string, hint: string, files: string[]) {
		super('conflict', message, hint);
		this.files = files;
	}
}

/** A single commit keeps its message. Several take the first one's subject, and list them all. */
async function writeSquashMessage({checkout, from, tip}: Merge): Promise<string> {
	const messages = await gitLines(
		checkout,
		['log', '-z', '--reverse', '--no-merges', '--format=%B', `${from}..${tip}`, '--'],
		'\0',
	);
	const subjects = messages.map(message => message.replace(/\n.*/s, ''));
	if (messages.length <= 1) return messages[0] ?? `Squash ${tip}`;
	return [subjects[0], '', ...subjects.map(subject => `- ${subject}`)].join('\n');
}

/** Returns how git failed, if it did. */
async function runStep(merge: Merge, args: [string, ...string[]]): Promise<string | undefined> {
	const {checkout, branch, from, tip, tree, hooks, mayAsk, log, signal} = merge;
	const [action] = args;
	const failure = await runAtLength('git', [...(hooks ? ['-c', `core.hooksPath=${hooks}`] : []), ...args], {
		action,
		cwd: checkout,
		env: gitEnvironment(),
		log,
		signal,
		mayAsk,
		onStart: pid => writeMergeNote(checkout, {branch, from, tip, tree, pid}),
		beforeStop: () => waitForIndex(checkout),
	});
	return failure && `git ${action} ${failure}`;
}

const listConflicts = async (checkout: string) =>
	parseUnmerged(await gitOutput(checkout, ['ls-files', '-z', '--unmerged']));

/** Git stops at a conflict even when rerere has resolved and staged it all. The index then remembers the conflict. */
async function isResolvedByRerere({checkout, signal}: Merge): Promise<boolean> {
	if (signal.aborted || (await listConflicts(checkout)).length > 0) return false;
	return (await gitOutput(checkout, ['ls-files', '--resolve-undo'])) !== '';
}

/** Returns how git failed, if it did. It notes in `merge` the tree that is to be committed. */
async function runMerge(merge: Merge): Promise<string | undefined> {
	const {checkout, branch, tip, squash} = merge;
	// Given the branch's name, git words the message as it would for the user. A tag may have the same name.
	const isNamed = (await askGit(checkout, ['rev-parse', '--verify', '--quiet', branch])) === tip;
	const target = isNamed ? [branch] : [...(squash ? [] : ['-m', `Merge branch '${branch}'`]), tip];
	// The flags overrule settings that would stash files, or stop before the commit.
	const flags = squash ? ['--squash', '--no-commit', '--ff'] : ['--commit', '--no-squash', '--no-edit'];
	await gitOutput(checkout, ['update-index', '--clear-resolve-undo']);
	const common = ['--quiet', '--no-autostash', '--no-overwrite-ignore'];
	const failure = await runStep(merge, ['merge', ...common, ...flags, ...target]);
	const isUncommitted = failure ? await isResolvedByRerere(merge) : squash;
	if (!isUncommitted) return failure;
	merge.tree = await gitOutput(checkout, ['write-tree']);
	const message = squash ? ['--cleanup=whitespace', '-m', await writeSquashMessage(merge)] : ['--cleanup=strip'];
	return runStep(merge, ['commit', '--quiet', '--no-edit', ...message]);
}

function undoOrExplain(merge: Merge, failure: string): boolean {
	try {
		return undoMerge(merge.checkout, merge);
	} catch (error) {
		const cause = `${failure}, and the merge could not be taken back: ${explain(error).message}`;
		throw new ForklineError('land-failed', cause, `see \`git status\` in ${merge.checkout}`);
	}
}

function explainFailure(merge: Merge, failure: string, conflicts: string[], isStashed: boolean): ForklineError {
	const {branch, base, log, signal} = merge;
	const edits = isStashed ? '; edits made in the checkout meanwhile are first in `git stash list`' : '';
	if (signal.aborted) {
		const again = step('worktree land', {}, {inShell: 'land it again', onScreen: 'press % again'});
		return new ForklineError('interrupted', `${branch} was not landed: it was interrupted`, hint`${again}${edits}`);
	}
	if (conflicts.length > 0) {
		const cause = `${branch} conflicts with ${base} in ${count(conflicts.length, 'file')}, so nothing was changed:`;
		const advice = `merge ${base} into it, resolve that, and land again${edits}`;
		const message = [cause, ...conflicts.slice(0, 50)].join('\n  ');
		return isStashed ? new ForklineError('conflict', message, advice) : new MergeConflict(message, advice, conflicts);
	}
	// Git's advice on finishing the merge no longer holds.
	const output = readOutputEnd(log, 8).filter(line => !line.startsWith('Not committing merge'));
	const cause = [`${branch} was not landed: ${failure}`, ...output].join('\n');
	const needsTerminal = !merge.mayAsk && /passphrase|pinentry|failed to sign/i.test(cause);
	const mend = needsTerminal ? 'unlock your signing key in its agent' : 'mend what git or its hook names';
	return new ForklineError('land-failed', cause, `${mend}, then land it again${edits}`);
}

/** A hook that runs after the commit can be cut off without undoing it. */
async function isCommitted({checkout, from, tip, tree, squash}: Merge, head: string): Promise<boolean> {
	if (head === from) return false;
	return squash ? (await readTree(checkout, head)) === tree : isAncestor(checkout, tip, head);
}

/** Returns the commit that the checkout is then at. */
export async function mergeInCheckout(request: Merge): Promise<string> {
	const {checkout, from} = request;
	// At the terminal, ctrl+c may end git while it writes files, so git gets the terminal only if it is to sign.
	const isSigned = (await askGit(checkout, ['config', '--type=bool', '--get', 'commit.gpgSign'])) === 'true';
	const merge = {...request, mayAsk: request.mayAsk && isSigned};
	const undoAtExit = () => attempt(() => undoMerge(checkout, merge));
	// It goes first, since a listener that restores a closed terminal may throw, which skips the rest.
	process.prependListener('exit', undoAtExit);
	const failure = await runMerge(merge).catch(error => explain(error).message);
	const conflicts = failure ? await listConflicts(checkout).catch(() => []) : [];
	process.off('exit', undoAtExit);
	const isStashed = failure !== undefined && undoOrExplain(merge, failure);
	removeMergeNote(checkout);
	const head = (await headCommit(checkout)) ?? from;
	if (!failure || (await isCommitted(merge, head))) return head;
	throw explainFailure(merge, failure, conflicts, isStashed);
}
