// Takes back a merge that stopped short of its commit. It all runs at once, since the process may be exiting.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {attempt, readJson, readText, remove, tryStat, writeWhole} from '../system/files.js';
import {gitFailed, runGitSync} from './git.js';
import {findRecord} from './worktrees.js';

/** The merge of `tip` into the commit `from` is to give `tree`. `pid` is the git that works on it. */
const noteSchema = z.object({from: z.string(), tip: z.string(), tree: z.string(), pid: z.optional(z.int())});

export type MergeNote = z.infer<typeof noteSchema>;

const findNote = (checkout: string) => join(findRecord(checkout), 'forkline-merge.json');

/** The note lets the next command take back a merge whose process was killed outright. */
export const writeMergeNote = (checkout: string, note: MergeNote) =>
	writeWhole(findNote(checkout), JSON.stringify(note));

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
const matches = (checkout: string, ...what: string[]) => runGitSync(checkout, ['diff', '--quiet', ...what, '--']).ok;

const isJustAt = (checkout: string, tree: string) => matches(checkout, '--cached', tree) && matches(checkout, tree);

/** A hook or a session may have edited or staged files meanwhile. Returns a commit that keeps those edits. */
function saveEdits(checkout: string, {from, tree}: MergeNote): string | undefined {
	if (isJustAt(checkout, tree) || isJustAt(checkout, from)) return undefined;
	const saved = runGitSync(checkout, ['stash', 'create']);
	return saved.ok ? saved.value.trim() : undefined;
}

/** Git will not undo a merged file that has been edited since. */
function discardEdits(checkout: string): void {
	const merged = readGit(checkout, ['diff-index', '--cached', '--name-only', '--diff-filter=d', '-z', 'HEAD', '--']);
	readGit(checkout, ['checkout-index', '--force', '--index', '-z', '--stdin'], merged);
}

function resetMerge(checkout: string, note: MergeNote): string | undefined {
	const saved = saveEdits(checkout, note);
	if (saved) discardEdits(checkout);
	// A hook may have rewritten a file as it was, which git takes for an edit until it has looked.
	runGitSync(checkout, ['update-index', '-q', '--refresh']);
	readGit(checkout, ['reset', '--quiet', '--merge']);
	return saved;
}

/** A commit that was made stays. Returns the commit that keeps any edits made in the checkout meanwhile. */
export function takeBackMerge(checkout: string, note: MergeNote): string | undefined {
	waitForIndex(checkout);
	const isCommitted = readGit(checkout, ['rev-parse', 'HEAD']).trim() !== note.from;
	const isOwnMerge = readText(join(findRecord(checkout), 'MERGE_HEAD'))?.trim() === note.tip;
	if (isCommitted && isOwnMerge) readGit(checkout, ['merge', '--quit']);
	const saved = isCommitted ? undefined : resetMerge(checkout, note);
	removeMergeNote(checkout);
	return saved;
}

/** Takes back a merge whose process was killed, but only if the checkout is just as that merge left it. */
export function takeBackAbandonedMerge(checkout: string): void {
	const note = readJson(findNote(checkout), noteSchema);
	if (!note) return;
	const {pid, tree} = note;
	if (pid && attempt(() => process.kill(-pid, 0))) {
		const cause = `git is still at work on an earlier landing in ${checkout}`;
		throw new ForklineError('busy', cause, `wait for process ${pid} to end, then try again`);
	}
	if (isJustAt(checkout, tree)) takeBackMerge(checkout, note);
	else removeMergeNote(checkout);
}
