// Takes back a merge that stopped short of its commit. It all runs at once, since the process may be exiting.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {attempt, readJson, readText, remove, tryStat, writeWhole} from '../system/files.js';
import {gitFailed, runGitSync} from './git.js';
import {findRecord} from './worktrees.js';

/** The merge of `tip` into the commit `from` is expected to give `tree`. `pid` is the git that works on it. */
const noteSchema = z.object({
	branch: z.optional(z.string()),
	from: z.string(),
	tip: z.string(),
	tree: z.optional(z.string()),
	pid: z.optional(z.int()),
});

export type MergeNote = z.infer<typeof noteSchema>;

const findNote = (checkout: string) => join(findRecord(checkout), 'forkline-merge.json');

/** The note lets the next command take back a merge whose process was killed outright. */
export const writeMergeNote = (checkout: string, note: MergeNote) =>
	writeWhole(findNote(checkout), JSON.stringify({v: 1, ...note}));

export const removeMergeNote = (checkout: string) => remove(findNote(checkout));

/** Git holds this lock while it writes a checkout's files, and must not be ended then. */
export function waitForIndex(checkout: string): void {
	const lock = join(findRecord(checkout), 'index.lock');
	const sleeper = new Int32Array(new SharedArrayBuffer(4));
	for (let waited = 0; waited < 10_000 && tryStat(lock); waited += 20) Atomics.wait(sleeper, 0, 0, 20);
}

function readGit(checkout: string, args: [string, ...string[]], input?: string): string {
	const result = runGitSync(checkout, args, input);
	if (!result.ok) throw gitFailed(args[0], checkout, result);
	return result.value;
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

/** A commit that was made stays. Returns whether edits made in the checkout meanwhile were stashed. */
export function takeBackMerge(checkout: string, note: MergeNote): boolean {
	waitForIndex(checkout);
	const isCommitted = readGit(checkout, ['rev-parse', 'HEAD']).trim() !== note.from;
	if (isCommitted && isOwnMerge(checkout, note)) readGit(checkout, ['merge', '--quit']);
	const isStashed = !isCommitted && resetMerge(checkout, note);
	removeMergeNote(checkout);
	return isStashed;
}

/** Takes back a merge whose process was killed, but only if the checkout is just as that merge left it. */
export function takeBackAbandonedMerge(checkout: string): void {
	const note = readJson(findNote(checkout), noteSchema);
	if (!note) return;
	const {pid, tree} = note;
	if (pid && [-pid, pid].some(each => attempt(() => process.kill(each, 0)))) {
		const cause = `git is still at work on an earlier landing in ${checkout}`;
		throw new ForklineError('busy', cause, `wait for process ${pid} to end, then try again`);
	}
	const isAsLeft = isJustAt(checkout, tree) || (isOwnMerge(checkout, note) && isJustAt(checkout, realResult));
	if (isAsLeft) takeBackMerge(checkout, note);
	else removeMergeNote(checkout);
}
