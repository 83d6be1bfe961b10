import {lstatSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {attempt} from '../system/files.js';
import {decodeText} from '../text/decode.js';
import {defaultBranch, resolveCommit} from './branches.js';
import {gitLines} from './git.js';
import {outsideOwnFolder, readStatus} from './snapshot.js';
import {readBaseBranch} from './worktrees.js';

/** Past these, a new file is only named: a folder of generated files may not be ignored yet. */
const [largestShown, mostShown] = [256 * 1024, 200];

async function patchOf(top: string, revision: string): Promise<string[]> {
	return (
		(await gitLines(top, ['diff', '--no-color', '--no-ext-diff', '--no-textconv', revision, ...outsideOwnFolder])) ?? []
	);
}

function addedLines(path: string): string[] {
	const stat = attempt(() => lstatSync(path));
	const text = stat?.isFile() && stat.size <= largestShown && attempt(() => decodeText(readFileSync(path)));
	if (!text || text.includes('\0')) return [];
	return text
		.replace(/\n$/, '')
		.split('\n')
		.map(line => `+${line}`);
}

/** Git has no patch for a file that is not added, and adding it would change the index under a session. */
export async function uncommittedPatch(top: string): Promise<string[]> {
	const {head, dirty} = await readStatus(top);
	const fresh = dirty
		.filter(({status}) => status === '??')
		.flatMap(({path}, index) => [
			`new file, not added: ${path}`,
			...(index < mostShown ? addedLines(join(top, path)) : []),
		]);
	const start = head ?? (await gitLines(top, ['hash-object', '-t', 'tree', '/dev/null']))?.[0] ?? '';
	return [...fresh, ...(await patchOf(top, start))];
}

async function withTip(top: string, base: string | undefined): Promise<{base: string; tip: string} | undefined> {
	if (!base) return undefined;
	const tip =
		(await resolveCommit(top, `refs/heads/${base}`)) ?? (await resolveCommit(top, `refs/remotes/origin/${base}`));
	return tip ? {base, tip} : undefined;
}

/** What has been committed since the branch left its base: the one that its worktree came from, else the default. */
export async function branchPatch(top: string): Promise<{base: string; lines: string[]} | undefined> {
	const from = (await withTip(top, readBaseBranch(top))) ?? (await withTip(top, await defaultBranch(top)));
	if (!from) return undefined;
	const lines = await patchOf(top, `${from.tip}...HEAD`);
	return lines.length > 0 ? {base: from.base, lines} : undefined;
}
