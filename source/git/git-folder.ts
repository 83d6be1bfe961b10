// What a git folder says of itself. Its files are read where they are plain, and git is asked where they are not.
import {realpathSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {attempt, readText, tryStat} from '../system/files.js';
import {type GitArguments, runInGitFolder} from './git.js';
import {readOperation} from './operation.js';

export const isGitFolder = (folder: string) => ['HEAD', 'objects', 'refs'].every(name => tryStat(join(folder, name)));

const answers = new Map<string, {basis: string; answer?: string}>();

/** Git is asked again only when `basis`, the text of the files that its answer rests on, has changed. */
function askOnce(gitFolder: string, basis: string, args: GitArguments): string | undefined {
	const key = `${args[0]} ${gitFolder}`;
	const known = answers.get(key);
	if (known?.basis === basis) return known.answer;
	const result = runInGitFolder(gitFolder, args);
	const answer = result.ok ? result.value.replace(/\n$/, '') : undefined;
	answers.set(key, {basis, answer});
	return answer;
}

/** The checkout that the `core.worktree` setting names, as it does for a submodule. */
export function findConfiguredCheckout(gitFolder: string): string | undefined {
	const settings = ['config', 'config.worktree'].map(name => readText(join(gitFolder, name))).join('\n');
	if (!/\bworktree\s*=/i.test(settings)) return undefined;
	const path = askOnce(gitFolder, settings, ['config', '--get', 'core.worktree']);
	return path && attempt(() => realpathSync(resolve(gitFolder, path)));
}

function readHead(gitFolder: string): string | undefined {
	const named = /^ref: (.+)$/m.exec(readText(join(gitFolder, 'HEAD')) ?? '')?.[1];
	// A repository that keeps its references in a reftable has this placeholder in HEAD.
	if (named !== 'refs/heads/.invalid') return named;
	const tables = readText(join(gitFolder, 'reftable', 'tables.list')) ?? '';
	return askOnce(gitFolder, tables, ['symbolic-ref', '--quiet', 'HEAD']);
}

/** The branch that HEAD names; during a rebase or a bisect, the one that it began on. */
export function readHeadBranch(gitFolder: string): string | undefined {
	return /^refs\/heads\/(.+)$/.exec(readHead(gitFolder) ?? '')?.[1] ?? readOperation(gitFolder)?.branch;
}
