import {lstatSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {attempt} from '../system/files.js';
import {decodeText} from '../text/decode.js';
import {findBranchTip, findDefaultBranch, findRemoteTip, headCommit} from './branches.js';
import {askGit, gitLines} from './git.js';
import {outsideOwnFolder, readStatus} from './status.js';
import {readBaseBranch} from './worktrees.js';

// Past these limits, a new file is only named: a folder of generated files may not be ignored yet.
const largestShown = 256 * 1024;
export const mostShown = 200;

const readPatch = (top: string, ...revisions: string[]) =>
	gitLines(top, ['diff', '--no-color', '--no-ext-diff', '--no-textconv', ...revisions, ...outsideOwnFolder]);

/** A new file as lines of a patch; none for a link, or for a file that is large or binary. */
export function readAddedLines(path: string): string[] {
	const stat = attempt(() => lstatSync(path));
	if (!stat?.isFile() || stat.size > largestShown) return [];
	const text = attempt(() => decodeText(readFileSync(path)));
	if (!text || text.includes('\0')) return [];
	const lines = text.replace(/\n$/, '').split('\n');
	return lines.map(line => `+${line}`);
}

export async function findEmptyTree(top: string): Promise<string> {
	const [id = ''] = await gitLines(top, ['hash-object', '-t', 'tree', '/dev/null']);
	return id;
}

/** Git has no patch for a file that is not added, and adding it would change the index under a session. */
export async function readUncommittedPatch(top: string): Promise<string[]> {
	const {head, dirty} = await readStatus(top);
	const newFiles = dirty.filter(({status}) => status === '??');
	const newLines = newFiles.flatMap(({path}, index) => [
		`new file, not added: ${path}`,
		...(index < mostShown ? readAddedLines(join(top, path)) : []),
	]);
	const start = head ?? (await findEmptyTree(top));
	return [...newLines, ...(await readPatch(top, start))];
}

type Base = {name: string; tip: string};

async function resolveBase(top: string, name: string | undefined): Promise<Base | undefined> {
	if (!name) return undefined;
	const tip = (await findBranchTip(top, name)) ?? (await findRemoteTip(top, name));
	return tip ? {name, tip} : undefined;
}

/** Where the branch left its base: the one that its worktree came from, else the default. */
export async function findBranchRange(top: string): Promise<{base: string; start: string; head: string} | undefined> {
	const base = (await resolveBase(top, readBaseBranch(top))) ?? (await resolveBase(top, await findDefaultBranch(top)));
	const head = await headCommit(top);
	if (!base || !head) return undefined;
	const start = await askGit(top, ['merge-base', base.tip, head]);
	return start ? {base: base.name, start, head} : undefined;
}

/** What has been committed since the branch left its base. */
export async function readBranchPatch(top: string): Promise<{base: string; lines: string[]} | undefined> {
	const range = await findBranchRange(top);
	if (!range) return undefined;
	const lines = await readPatch(top, range.start, range.head);
	return lines.length > 0 ? {base: range.base, lines} : undefined;
}
