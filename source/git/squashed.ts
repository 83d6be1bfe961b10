// Tells whether a branch's work is in another branch, though its commits are not.
import {askGit, gitLines, literalPath} from './git.js';
import {listMergeBases, tryMerge} from './trial-merge.js';

/** A commit is looked for by this many of the branch's files, and this many commits are tried. */
const mostFiles = 100;
const mostCommits = 10;

export const readTree = (top: string, commit: string) => askGit(top, ['rev-parse', '--verify', `${commit}^{tree}`]);

/** The commits that change every one of these files, oldest first. */
async function listCommitsChanging(top: string, range: string, files: string[]): Promise<string[]> {
	const format = ['--format=%x01%H', '--name-only', '--no-renames', '--no-follow', '-z', '--reverse'];
	const entries = await gitLines(top, ['log', ...format, range, '--', ...files.map(literalPath)], '\u0001');
	const commits = entries.map(entry => entry.split('\0').filter(field => field.trim()));
	return commits.filter(([_hash, ...changed]) => changed.length >= files.length).flatMap(([hash]) => hash ?? []);
}

/** Whether merging `tip` would change nothing: in `target`, or in a commit that `target` has moved on from. */
export async function isSquashedInto(top: string, tip: string, target: string): Promise<boolean> {
	const [start] = await listMergeBases(top, target, tip);
	if (!start) return false;
	const files = await gitLines(top, ['diff-tree', '-r', '-z', '--name-only', start, tip, '--'], '\0');
	if (files.length === 0) return false;
	const squashes = await listCommitsChanging(top, `${start}..${target}`, files.slice(0, mostFiles));
	for (const commit of new Set([target, ...squashes.slice(0, mostCommits)])) {
		const {tree, conflicts} = await tryMerge(top, commit, tip);
		if (conflicts.length === 0 && tree && tree === (await readTree(top, commit))) return true;
	}
	return false;
}
