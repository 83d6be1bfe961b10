// Gives a new worktree the ignored files that `.worktreeinclude` names, as Claude Code does for its own, and runs its set-up.

import {appendFileSync, constants, lstatSync, readFileSync} from 'node:fs';
import {copyFile} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {ForklineError} from '../errors.js';
import {attempt, makeFolder, readText, remove, tryStat, writeWhole} from '../system/files.js';
import {adviseOnLock, tryLock} from '../system/lock.js';
import {decodeText} from '../text/decode.js';
import {listPrivateModes, restrictModes} from './file-modes.js';
import {findGitPath, gitFailed, gitLines, runGit, splitLines} from './git.js';
import {readIndex} from './index-entries.js';
import {listChangedProvided, readProvided, recordProvided} from './provided-files.js';
import {findUnsavedFiles, hasBuildName} from './unsaved-work.js';
import {findRecord} from './worktrees.js';

const tryLstat = (path: string) => attempt(() => lstatSync(path));

/** Git reads patterns only as UTF-8, so it gets a decoded copy, in the file `scratch`. */
async function listIncluded(source: string, scratch: string): Promise<string[]> {
	const file = join(source, '.worktreeinclude');
	if (!tryStat(file)?.isFile()) return [];
	const patterns = decodeText(readFileSync(file));
	writeWhole(scratch, patterns);
	const listMatches = (rules: string) => gitLines(source, ['ls-files', '-z', '--others', '--ignored', rules], '\0');
	const [named, ignored] = await Promise.all([
		listMatches(`--exclude-from=${scratch}`),
		listMatches('--exclude-standard').then(paths => new Set(paths)),
	]).finally(() => remove(scratch));
	return named.filter(path => ignored.has(path) && !isStray(path, patterns));
}

/** A pattern such as `.env` is not meant for a package's own file in `node_modules`, unless that folder is named too. */
function isStray(path: string, patterns: string): boolean {
	const folder = dirname(path).split('/').find(hasBuildName);
	if (!folder) return false;
	const rules = patterns.split('\n').filter(line => !/^[#!]/.test(line));
	return !rules.some(rule => rule.trimEnd().split('/').includes(folder));
}

/** Whether a file can be made without replacing another, and without passing through a link or into a submodule. */
function isFree(top: string, path: string, tracked: Set<string>): boolean {
	if (tracked.has(path) || tryLstat(join(top, path))) return false;
	for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
		if (tracked.has(folder) || tryLstat(join(top, folder))?.isDirectory() === false) return false;
	}
	return true;
}

async function findIgnored(top: string, paths: string[]): Promise<Set<string>> {
	// The dot keeps a name that starts with a colon from being read as a pattern.
	const input = paths.map(path => `./${path}\0`).join('');
	const result = await runGit(top, ['check-ignore', '--no-index', '-z', '--stdin'], {input});
	if (!result.ok && result.exitCode !== 1) throw gitFailed('check-ignore', top, result);
	return new Set(splitLines(result.ok ? result.value : '', '\0').map(path => path.slice(2)));
}

/** A branch may be older than the rule that ignores a file. Returns the paths that git then ignores in the worktree. */
async function makeIgnored(top: string, paths: string[]): Promise<Set<string>> {
	const ignored = await findIgnored(top, paths);
	const exposed = paths.filter(path => !ignored.has(path) && !/[\r\n]/.test(path));
	if (exposed.length === 0) return ignored;
	const file = await findGitPath(top, 'info/exclude');
	const known = new Set(readText(file)?.split('\n'));
	const rules = exposed.map(path => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`).filter(rule => !known.has(rule));
	makeFolder(dirname(file), 0o777);
	if (rules.length > 0) appendFileSync(file, `\n# Copied by Forkline, from .worktreeinclude\n${rules.join('\n')}\n`);
	return findIgnored(top, paths);
}

/** Returns the paths of the copies. None can be staged by accident. Links are not copied, since they may lead anywhere. */
async function copyIncluded(source: string, top: string): Promise<string[]> {
	const included = await listIncluded(source, join(findRecord(top), 'forkline-include'));
	if (included.length === 0) return [];
	const tracked = new Set((await readIndex(top)).map(({path}) => path));
	const wanted = included.filter(path => tryLstat(join(source, path))?.isFile() && isFree(top, path, tracked));
	const copied = [...(await makeIgnored(top, wanted))];
	for (const path of copied) {
		makeFolder(dirname(join(top, path)), 0o777);
		await copyFile(join(source, path), join(top, path), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
	}
	restrictModes(top, listPrivateModes(source, copied));
	return copied;
}

/** `source` is the checkout that included files are copied from. */
type Provisioning = {source?: string; setUp?: (top: string) => Promise<void>};

/** This lock's folder is there from the start of the work until it has succeeded. */
const findLock = (top: string) => join(findRecord(top), 'forkline-unfinished');

function takeLock(top: string): () => void {
	const release = tryLock(findLock(top));
	if (release) return release;
	throw new ForklineError('busy', `${top} is still being set up`, adviseOnLock(findLock(top)));
}

/** Throws while another command sets the worktree up. */
export function refuseIfBeingSetUp(top: string): void {
	if (tryStat(findLock(top))) takeLock(top)();
}

/** After a set-up that was cut off, the user may have worked here, so what is there already is not put down to this one. */
async function runSetup(top: string, setUp: (top: string) => Promise<void>): Promise<void> {
	const provided = readProvided(top);
	const changed = await listChangedProvided(top, provided);
	const before = new Set((await findUnsavedFiles(top)).irreplaceable);
	await setUp(top);
	const made = (await findUnsavedFiles(top)).irreplaceable.filter(file => !before.has(file) && !changed.has(file));
	const copies = [...provided.files.keys()].filter(file => !changed.has(file));
	await recordProvided(top, [...copies, ...made]);
}

export async function provision(top: string, {source, setUp}: Provisioning): Promise<void> {
	const release = takeLock(top);
	try {
		if (source) await recordProvided(top, await copyIncluded(source, top), source);
		if (setUp) await runSetup(top, setUp);
		remove(findLock(top));
	} finally {
		release();
	}
}

/** Does the work again in a worktree where it was cut off. */
export async function finishProvisioning(top: string, provisioning: Provisioning): Promise<void> {
	if (tryStat(findLock(top))) await provision(top, provisioning);
}
