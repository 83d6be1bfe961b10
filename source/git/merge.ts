// Merges or squashes in a checkout, with the user's own hooks and settings. A merge that fails is taken back.
import {explain, ForklineError} from '../errors.js';
import {attempt} from '../system/files.js';
import {readOutputEnd} from '../system/output-end.js';
import {count} from '../text/template.js';
import {headCommit} from './branches.js';
import {runAtLength} from './change.js';
import {gitEnvironment} from './environment.js';
import {askGit, gitLines, gitOutput} from './git.js';
import {isAncestor} from './history.js';
import {readTree} from './squashed.js';
import {type MergeNote, removeMergeNote, takeBackMerge, waitForIndex, writeMergeNote} from './take-back-merge.js';
import {parseUnmerged} from './trial-merge.js';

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

function takeBackOrExplain(merge: Merge, failure: string): boolean {
	try {
		return takeBackMerge(merge.checkout, merge);
	} catch (error) {
		const cause = `${failure}, and the merge could not be taken back: ${explain(error).message}`;
		throw new ForklineError('land-failed', cause, `see \`git status\` in ${merge.checkout}`);
	}
}

function explainFailure(merge: Merge, failure: string, conflicts: string[], isStashed: boolean): ForklineError {
	const {branch, base, log, signal} = merge;
	const edits = isStashed ? '; edits made in the checkout meanwhile are first in `git stash list`' : '';
	if (signal.aborted)
		return new ForklineError('interrupted', `${branch} was not landed: it was interrupted`, `land it again${edits}`);
	if (conflicts.length > 0) {
		const cause = `${branch} conflicts with ${base} in ${count(conflicts.length, 'file')}, so nothing was changed:`;
		const hint = `merge ${base} into it, resolve that, and land again${edits}`;
		const message = [cause, ...conflicts.slice(0, 50)].join('\n  ');
		return isStashed ? new ForklineError('conflict', message, hint) : new MergeConflict(message, hint, conflicts);
	}
	// Git's advice on finishing the merge no longer holds.
	const output = readOutputEnd(log, 8).filter(line => !line.startsWith('Not committing merge'));
	const cause = [`${branch} was not landed: ${failure}`, ...output].join('\n');
	const needsTerminal = !merge.mayAsk && /passphrase|pinentry|failed to sign/i.test(cause);
	const step = needsTerminal ? 'unlock your signing key in its agent' : 'mend what git or its hook names';
	return new ForklineError('land-failed', cause, `${step}, then land it again${edits}`);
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
	const takeBackAtExit = () => attempt(() => takeBackMerge(checkout, merge));
	// It goes first, since a listener that restores a closed terminal may throw, which skips the rest.
	process.prependListener('exit', takeBackAtExit);
	const failure = await runMerge(merge).catch(error => explain(error).message);
	const conflicts = failure ? await listConflicts(checkout).catch(() => []) : [];
	process.off('exit', takeBackAtExit);
	const isStashed = failure !== undefined && takeBackOrExplain(merge, failure);
	removeMergeNote(checkout);
	const head = (await headCommit(checkout)) ?? from;
	if (!failure || (await isCommitted(merge, head))) return head;
	throw explainFailure(merge, failure, conflicts, isStashed);
}
