// Merges or squashes in a checkout, with the user's own hooks and settings. A merge that fails is taken back.
import {explain, ForklineError} from '../errors.js';
import {attempt} from '../system/files.js';
import {readOutputEnd} from '../system/output-end.js';
import {headCommit} from './branches.js';
import {runAtLength} from './change.js';
import {gitEnvironment} from './environment.js';
import {gitLines} from './git.js';
import {readTree} from './squashed.js';
import {type MergeNote, removeMergeNote, takeBackMerge, waitForIndex, writeMergeNote} from './take-back-merge.js';

export type Merge = MergeNote & {
	checkout: string;
	branch: string;
	squash: boolean;
	/** The file that gets what git and its hooks print. */
	log: string;
	signal: AbortSignal;
};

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

/** The flags overrule settings that would stash files, or stop before the commit. */
async function listCommands(merge: Merge): Promise<string[][]> {
	const {branch, tip, squash} = merge;
	const common = ['merge', '--quiet', '--no-autostash', '--no-overwrite-ignore'];
	if (!squash) return [[...common, '--commit', '--no-squash', '--no-edit', '-m', `Merge branch '${branch}'`, tip]];
	return [
		[...common, '--squash', '--no-commit', '--ff', tip],
		['commit', '--quiet', '--cleanup=whitespace', '-m', await writeSquashMessage(merge)],
	];
}

/** Returns how git failed, if it did. */
async function runCommands(merge: Merge): Promise<string | undefined> {
	const {checkout, from, tip, tree, log, signal} = merge;
	for (const args of await listCommands(merge)) {
		const action = `${args[0]}`;
		const failure = await runAtLength('git', args, {
			action,
			cwd: checkout,
			env: gitEnvironment(),
			log,
			signal,
			onStart: pid => writeMergeNote(checkout, {from, tip, tree, pid}),
			beforeStop: () => waitForIndex(checkout),
		});
		if (failure) return `git ${action} ${failure}`;
	}
	return undefined;
}

function takeBackOrExplain(merge: Merge, failure: string): string | undefined {
	try {
		return takeBackMerge(merge.checkout, merge);
	} catch (error) {
		const cause = `${failure}, and the merge could not be taken back: ${explain(error).message}`;
		throw new ForklineError('land-failed', cause, `run \`git reset --merge\` in ${merge.checkout}`);
	}
}

function explainFailure({branch, log, signal}: Merge, failure: string, saved: string | undefined): ForklineError {
	const edits = saved ? `; edits made in the checkout meanwhile are in commit ${saved.slice(0, 10)}` : '';
	if (signal.aborted)
		return new ForklineError('interrupted', `${branch} was not landed: it was interrupted`, `land it again${edits}`);
	// Git's advice on finishing the merge no longer holds.
	const output = readOutputEnd(log, 8).filter(line => !line.startsWith('Not committing merge'));
	const cause = [`${branch} was not landed: ${failure}`, ...output].join('\n');
	return new ForklineError('land-failed', cause, `mend what git or its hook names, then land it again${edits}`);
}

/** Returns the commit that the checkout is then at. */
export async function mergeInCheckout(merge: Merge): Promise<string> {
	const {checkout, from, tree} = merge;
	const takeBackAtExit = () => attempt(() => takeBackMerge(checkout, merge));
	// It goes first, since a listener that restores a closed terminal may throw, which skips the rest.
	process.prependListener('exit', takeBackAtExit);
	const failure = await runCommands(merge).finally(() => process.off('exit', takeBackAtExit));
	const saved = failure && takeBackOrExplain(merge, failure);
	removeMergeNote(checkout);
	const head = (await headCommit(checkout)) ?? from;
	// A hook that runs after the commit can be cut off without undoing it.
	const isLanded = !failure || (head !== from && (await readTree(checkout, head)) === tree);
	if (isLanded) return head;
	throw explainFailure(merge, failure, saved);
}
