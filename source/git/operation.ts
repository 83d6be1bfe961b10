// An operation that has stopped part-way. Git has no plumbing for this, so its own status reads the same files.
import {join} from 'node:path';
import {readText, tryStat} from '../system/files.js';

export type Operation = {
	/** `rebase`, `merge`, `cherry-pick`, `revert`, `am` or `bisect`. */
	kind: string;
	/** The branch that a rebase or a bisect has detached HEAD from. */
	branch?: string;
	/** The commit that aborting goes back to, if that may be another than HEAD. */
	start?: string;
	/** The commit that a rebase builds on. */
	onto?: string;
};

const isCommit = (text: string) => /^[0-9a-f]{40,64}$/.test(text);

function readCommit(path: string): string | undefined {
	const text = readText(path)?.trim();
	return text && isCommit(text) ? text : undefined;
}

function readRebase(folder: string): Operation {
	return {
		kind: 'rebase',
		branch: /^refs\/heads\/(.+)$/m.exec(readText(join(folder, 'head-name')) ?? '')?.[1],
		start: readCommit(join(folder, 'orig-head')),
		onto: readCommit(join(folder, 'onto')),
	};
}

function readBisect(gitFolder: string): Operation {
	const from = readText(join(gitFolder, 'BISECT_START'))?.trim();
	return from && !isCommit(from) ? {kind: 'bisect', branch: from} : {kind: 'bisect', start: from || undefined};
}

export function readOperation(gitFolder: string): Operation | undefined {
	const has = (name: string) => tryStat(join(gitFolder, name)) !== undefined;
	if (has('rebase-apply/applying')) return {kind: 'am', start: readCommit(join(gitFolder, 'ORIG_HEAD'))};
	// A rebase picks and merges as it goes, so it is looked for before those.
	const rebaseFolder = ['rebase-merge', 'rebase-apply'].find(has);
	if (rebaseFolder) return readRebase(join(gitFolder, rebaseFolder));
	if (has('MERGE_HEAD')) return {kind: 'merge'};
	// Between two commits of a series, only the list of those to come is left.
	const nextStep = readText(join(gitFolder, 'sequencer/todo'))?.split(' ')[0];
	const start = readCommit(join(gitFolder, 'sequencer/head'));
	if (has('CHERRY_PICK_HEAD') || nextStep === 'pick') return {kind: 'cherry-pick', start};
	if (has('REVERT_HEAD') || nextStep === 'revert') return {kind: 'revert', start};
	return has('BISECT_LOG') ? readBisect(gitFolder) : undefined;
}
