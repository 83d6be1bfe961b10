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
const mostShown = 200;

const readPatch = (top: string, ...revisions: string[]) =>
	gitLines(top, ['diff', '--no-color', '--no-ext-diff', '--no-textconv', ...revisions, ...outsideOwnFolder]);

/** A new file as lines of a patch; none for a link, or for a file that is large or binary. */
function readAddedLines(path: string): string[] {
	const stat = attempt(() => lstatSync(path));
	if (!stat?.isFile() || stat.size > largestShown) return [];
	const text = attempt(() => decodeText(readFileSync(path)));
	if (!text || text.includes('\0')) return [];
	const lines = text.replace(/\n$/, '').split('\n');
	return lines.map(line => `+${line}`);
}

async function findEmptyTree(top: string): Promise<string> {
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

/** What has been committed since the branch left its base: the one that its worktree came from, else the default. */
export async function readBranchPatch(top: string): Promise<{base: string; lines: string[]} | undefined> {
	const base = (await resolveBase(top, readBaseBranch(top))) ?? (await resolveBase(top, await findDefaultBranch(top)));
	const head = await headCommit(top);
	if (!base || !head) return undefined;
	const sharedCommit = await askGit(top, ['merge-base', base.tip, head]);
	if (!sharedCommit) return undefined;
	const lines = await readPatch(top, sharedCommit, head);
	return lines.length > 0 ? {base: base.name, lines} : undefined;
}
