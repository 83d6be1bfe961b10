// What removing a worktree would lose.
import {basename, relative} from 'node:path';
import {listFolder} from '../system/files.js';
import {findBranchTip, findRemoteTip, headCommit} from './branches.js';
import {gitLines} from './git.js';
import {describeUnpushedWork, listSubmodules} from './submodules.js';
import {readBaseBranch} from './worktrees.js';

/** Ignored files may be work too, such as a `.env`. These are the ones that a build makes again. */
const rebuilt =
	/(^|\/)(node_modules|dist|build|target|coverage|\.next|\.venv|__pycache__|\.\w*_?cache)\/$|(\.pyc|\.tsbuildinfo|\.DS_Store)$/;

/** The files that are changed, new or ignored, but for those that a build makes again. */
export async function listUnsavedFiles(path: string): Promise<string[]> {
	const everything = ['--untracked-files=normal', '--ignored=matching', '--ignore-submodules=none'];
	const entries = await gitLines(path, ['status', '--porcelain', '-z', '--no-renames', ...everything], '\0');
	const files = entries.map(entry => ({isIgnored: entry.startsWith('!!'), name: entry.slice(3)}));
	return files.filter(({isIgnored, name}) => !(isIgnored && rebuilt.test(name))).map(({name}) => name);
}

/** A worktree's submodules have repositories of their own, which go with it. Nothing if they hold no work. */
export async function describeSubmoduleWork(path: string): Promise<string | undefined> {
	const {checkouts, placeholders, gitFolders} = await listSubmodules(path);
	for (const folder of [...checkouts, ...placeholders]) {
		const [file] = checkouts.includes(folder) ? await listUnsavedFiles(folder) : listFolder(folder);
		if (file) return `unsaved work in the submodule ${relative(path, folder)}: ${file}`;
	}
	for (const gitFolder of gitFolders) {
		const work = describeUnpushedWork(gitFolder);
		if (work) return `the submodule ${basename(gitFolder.replace(/\/\.git$/, ''))}, with ${work}`;
	}
	return undefined;
}

/** The commits that are in none of these: the main checkout, the worktree's base, and the remote's default branch. */
export async function listUnmergedCommits(root: string, path: string): Promise<string[]> {
	const base = readBaseBranch(path);
	const tips = await Promise.all([headCommit(root), base && findBranchTip(root, base), findRemoteTip(root, 'HEAD')]);
	const exclusions = tips.filter(Boolean).map(tip => `^${tip}`);
	return gitLines(path, ['log', '--format=%h %s', 'HEAD', ...exclusions, '--']);
}
