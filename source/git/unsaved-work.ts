// The one judge of what removing a worktree would lose. It asks git and the disk, and counts what it cannot judge as work.
import {accessSync, constants, type Dirent, lstatSync} from 'node:fs';
import {readdir} from 'node:fs/promises';
import {basename, dirname, join, relative} from 'node:path';
import {attempt, listFolder, readRange, readText, tryStat} from '../system/files.js';
import {findBranchTip, headCommit, listRemoteBranches} from './branches.js';
import {fingerprintFile} from './file-state.js';
import {gitFailed, gitLines, runGit, splitLines} from './git.js';
import {type IndexEntry, isSubmodule, listHiddenEdits, readIndex} from './index-entries.js';
import {readOperation} from './operation.js';
import {listChangedProvided, readProvided} from './provided-files.js';
import {describeUnpushedWork, listCommits, listSubmodules} from './submodules.js';
import {isSquashedInto} from './trial-merge.js';
import {findRecord, readBaseBranch} from './worktrees.js';

const buildFolders = [
	...['node_modules', 'dist', 'build', 'target', 'coverage', '.venv', '__pycache__'],
	...['.next', '.nuxt', '.svelte-kit', '.turbo', '.gradle', '.dart_tool'],
];

export const hasBuildName = (folder: string) => buildFolders.includes(folder) || /^\.\w*cache$/.test(folder);

/** With one of these, a tool says that it made the folder. */
const buildMarks = ['CACHEDIR.TAG', 'pyvenv.cfg'];

const repositoryMarks = [['.git'], ['.hg'], ['.jj'], ['.svn'], ['HEAD', 'objects', 'refs']];

const buildFile = /(\.pyc|\.tsbuildinfo|^\.DS_Store|^\.eslintcache)$/;

const preciousNames = [
	/^\.env(rc|[.-].*)?$|\.env$|^\.dev\.vars$/,
	/\.(key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg)$|^id_(rsa|dsa|ecdsa|ed25519)$/,
	/(keypair|credentials|secrets?|service-?account)[\w-]*\.json$/,
	/\.(db3?|sqlite3?|duckdb|[mr]db|ldb|realm|tfstate)$|^(pg_version|ibdata1|wiredtiger)$/,
];

const preciousStarts = [
	/^SQLite format 3\0|^PGDMP|^.{8}DUCK/s,
	/-----BEGIN [A-Z ]*PRIVATE KEY|^AGE-SECRET-KEY-/m,
	// Solana's form of a key.
	/^\[\s*(\d{1,3},\s*){63}\d{1,3}\s*\]\s*$/,
];

/** These are most of a build, and are not opened. Code that handles keys would also look like one. */
const codeFile = /\.([cm]?[jt]sx?|map|py[ci]?|[hcoad]|rs|rlib|rmeta|so|class|jar|css|html|md|svg|png)$/;

/** Whether a file is a key, a `.env` or a database, by its name or by how it starts. It throws if it cannot be read. */
function isPrecious(path: string): boolean {
	const name = basename(path).toLowerCase();
	if (codeFile.test(name) || /^\.env.*\.(example|sample|template|dist)$/.test(name)) return false;
	if (/^cache(\.\d+)?\.db$/.test(name) && path.includes('/.mypy_cache/')) return false;
	if (preciousNames.some(pattern => pattern.test(name))) return true;
	const start = readRange(path, 0, 16_384).toString('latin1');
	if (preciousStarts.some(pattern => pattern.test(start))) return true;
	return name.endsWith('.pem') && !/-----BEGIN (CERTIFICATE|PUBLIC KEY)/.test(start);
}

/** Installing one package takes no longer than this. */
const installTime = 5 * 60_000;

/** npm, pnpm and Yarn each write one of these once all is installed. */
const installRecords = ['.package-lock.json', '.modules.yaml', '.yarn-integrity'];

/** The time by which a file's Node package was whole. */
function findNodeInstall(path: string): number | undefined {
	const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/.@][^/]*\//.exec(path)?.[0];
	const began = folder && tryStat(join(folder, 'package.json'))?.ctimeMs;
	if (!began) return undefined;
	const modules = path.replace(/(\/node_modules\/).*/s, '$1');
	const ends = installRecords.map(name => tryStat(join(modules, name))?.mtimeMs ?? 0).filter(end => end > began);
	return Math.min(began + installTime, ...ends);
}

/** The same for a Python package, whose record lists its files. */
function findPythonInstall(path: string): number | undefined {
	const packages = /^.*\/site-packages\//.exec(path)?.[0];
	if (!packages) return undefined;
	const folders = listFolder(packages).filter(name => name.endsWith('.dist-info'));
	const records = folders.map(name => join(packages, name, 'RECORD'));
	const record = records.find(each => `\n${readText(each)}`.includes(`\n${relative(packages, path)},`));
	const written = record && tryStat(record)?.ctimeMs;
	return written ? written + installTime : undefined;
}

/** Packages ship keys and databases for their tests. One that was written later is the user's. */
function cameWithPackage(path: string): boolean {
	const installed = findNodeInstall(path) ?? findPythonInstall(path);
	return installed !== undefined && lstatSync(path).mtimeMs <= installed;
}

const unreadable = (name: string) => `${name} (it cannot be read)`;

export type Copies = {
	/** Nothing for a file that the worktree was not provided with. */
	isAsProvided: (name: string) => boolean | undefined;
	isCopy: (name: string) => boolean;
};

type Search = Copies & {top: string; found: string[]};

function isOnlyCopy({top, isAsProvided, isCopy}: Search, name: string, isInBuild: boolean): boolean {
	const asProvided = isAsProvided(name);
	if (asProvided !== undefined) return !asProvided;
	if (!isInBuild) return !buildFile.test(basename(name));
	return isPrecious(join(top, name)) && !cameWithPackage(join(top, name)) && !isCopy(name);
}

function searchFile(search: Search, name: string, isInBuild: boolean): void {
	try {
		if (isOnlyCopy(search, name, isInBuild)) search.found.push(name);
	} catch {
		search.found.push(unreadable(name));
	}
}

const byName = (one: Dirent, other: Dirent) => (one.name < other.name ? -1 : 1);

async function searchFolder(search: Search, name: string, isInBuild: boolean): Promise<void> {
	const entries = await readdir(join(search.top, name), {withFileTypes: true}).catch(() => undefined);
	if (!entries) return void search.found.push(unreadable(name));
	const has = (wanted: string) => entries.some(entry => entry.name === wanted);
	if (repositoryMarks.some(marks => marks.every(has))) return void search.found.push(name);
	// Git would give up half-way, as at what a container has written, and leave a folder that is no worktree.
	const isFixed = entries.length > 0 && !attempt(() => accessSync(join(search.top, name), constants.W_OK) ?? true);
	if (isFixed) return void search.found.push(`${name} (it cannot be emptied)`);
	const isBuild = isInBuild || hasBuildName(basename(name)) || buildMarks.some(has);
	for (const entry of entries.sort(byName)) {
		if (entry.isDirectory()) await searchFolder(search, `${name}${entry.name}/`, isBuild);
		else if (entry.isFile()) searchFile(search, `${name}${entry.name}`, isBuild);
	}
}

/**
 * What may be the only copy, among ignored files and folders (with a slash). In a build's folder that is a repository, a
 * key, a `.env` or a database; elsewhere it is any file. A link holds nothing, and is never followed.
 */
async function findIrreplaceable(top: string, ignored: string[], copies: Copies): Promise<string[]> {
	const search: Search = {...copies, top, found: []};
	for (const name of ignored) {
		if (name.endsWith('/')) await searchFolder(search, name, false);
		else if (attempt(() => lstatSync(join(top, name)))?.isFile() !== false) searchFile(search, name, false);
	}
	return search.found;
}

/** Each name is a path from the worktree's top. A folder's ends in a slash. */
type UnsavedFiles = {
	/** What is changed or new. */
	uncommitted: string[];
	/** What git ignores or overlooks, and may be the only copy. */
	irreplaceable: string[];
	/** All that git ignores, each folder as a whole. */
	ignored: string[];
};

/** `code` is git's two letters: `??` for a new file, and `!!` for what is ignored. */
type StatusEntry = {code: string; name: string};

/** The flags overrule each setting that hides something. Git only warns of a folder that it cannot open. */
async function askStatus(top: string, ...flags: string[]) {
	const printed = {stdout: '', stderr: ''};
	const onOutput = (text: string, stream: keyof typeof printed) => {
		printed[stream] += text;
	};
	const result = await runGit(top, ['status', '--porcelain', '-z', '--no-renames', ...flags], {onOutput});
	if (!result.ok) throw gitFailed('status', top, {...result, reason: printed.stderr || result.reason});
	const warnings = printed.stderr.matchAll(/could not open directory '(.*)'|^(?!warning)(.*): Permission denied$/gm);
	return {
		entries: splitLines(printed.stdout, '\0').map(entry => ({code: entry.slice(0, 2), name: entry.slice(3)})),
		closed: [...warnings].map(([, folder, file]) => unreadable(folder ?? file ?? '')),
	};
}

/** Git lists by its rules, such as `dist/*`. A folder in which all is ignored is judged, and named, as a whole. */
async function gatherIgnored(top: string, matched: StatusEntry[]): Promise<string[]> {
	const listIgnored = (entries: StatusEntry[]) => entries.filter(({code}) => code === '!!').map(({name}) => name);
	const names = listIgnored(matched);
	if (!names.some(name => dirname(name) !== '.')) return names;
	// This listing alone would leave out a folder in which git can read no file.
	const {entries} = await askStatus(top, '--untracked-files=normal', '--ignored=traditional', '--ignore-submodules');
	const folders = listIgnored(entries).filter(name => name.endsWith('/'));
	return [...new Set(names.map(name => folders.find(folder => name.startsWith(folder)) ?? name))];
}

/** Git says nothing of a repository that was made in a folder whose files it tracks. */
function listRepositoriesAmong(top: string, index: IndexEntry[]): string[] {
	const folders = new Set(['.']);
	for (const {path} of index) {
		for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
	}
	folders.delete('.');
	return [...folders].map(folder => `${folder}/.git`).filter(name => attempt(() => lstatSync(join(top, name))));
}

/** Builds copy files, so one is also safe if it equals a tracked or provided file of the same name. */
async function findCopies(top: string, index: IndexEntry[]): Promise<Copies> {
	const provided = readProvided(top);
	const changed = await listChangedProvided(top, provided);
	const originals = new Map<string, string[]>();
	for (const path of [...index.map(entry => entry.path), ...provided.files.keys()]) {
		const named = originals.get(basename(path)) ?? [];
		if (!changed.has(path)) named.push(path);
		originals.set(basename(path), named);
	}
	return {
		isAsProvided: (name: string) => (provided.files.has(name) ? !changed.has(name) : undefined),
		isCopy(name: string): boolean {
			const own = fingerprintFile(join(top, name));
			return (originals.get(basename(name)) ?? []).some(path => fingerprintFile(join(top, path)) === own);
		},
	};
}

/** The files of a worktree, and of its submodules, that are in no commit. */
export async function findUnsavedFiles(top: string): Promise<UnsavedFiles> {
	const status = await askStatus(top, '--untracked-files=all', '--ignored=matching', '--ignore-submodules=none');
	const index = await readIndex(top);
	const copies = await findCopies(top, index);
	const isWork = ({code, name}: StatusEntry) => (code === '??' ? !copies.isAsProvided(name) : code !== '!!');
	const hidden = await listHiddenEdits(top, index);
	const ignored = await gatherIgnored(top, status.entries);
	const irreplaceable = await findIrreplaceable(top, ignored, copies);
	const files = {
		uncommitted: status.entries.filter(isWork).map(({name}) => name),
		irreplaceable: [
			...hidden.map(({path}) => path),
			...irreplaceable,
			...status.closed,
			...listRepositoriesAmong(top, index),
		],
		ignored,
	};
	for (const {path} of index.filter(isSubmodule)) {
		const inner = await findInSubmodule(join(top, path));
		for (const kind of ['uncommitted', 'irreplaceable', 'ignored'] as const)
			files[kind] = files[kind].concat(inner[kind].map(name => `${path}/${name}`));
	}
	return files;
}

/** In the folder of a submodule that is not checked out, git sees no file. */
async function findInSubmodule(folder: string): Promise<UnsavedFiles> {
	const names = listFolder(folder);
	return names.includes('.git') ? findUnsavedFiles(folder) : {uncommitted: [], irreplaceable: names, ignored: []};
}

/** The commits that were made on a detached HEAD and then left, which only HEAD's own reflog leads to. */
function listLeftCommits(gitFolder: string): string[] {
	const moves = listCommits(gitFolder, ['--walk-reflogs', 'HEAD'], '%H %gs');
	const isLeft = (index: number) => /^\w+ checkout: moving from [0-9a-f]{40,64} /.test(moves[index - 1] ?? '');
	const left = moves.filter((move, index) => isLeft(index) && !/^\w+ (checkout|reset): /.test(move));
	return left.map(move => move.replace(/ .*/s, ''));
}

/** What would go with git's own folder for a worktree or a submodule, and the next step. */
export function findWorkInRecord(gitFolder: string): {work: string; hint: string} | undefined {
	const operation = readOperation(gitFolder);
	if (operation) return {work: `is in the middle of a git ${operation.kind}`, hint: 'finish or abort that first'};
	const tips = ['MERGE_AUTOSTASH', 'NOTES_MERGE_PARTIAL', '--glob=refs/worktree', ...listLeftCommits(gitFolder)];
	const [commit] = listCommits(gitFolder, [...tips, '--not', '--branches', '--tags', '--remotes', 'HEAD']);
	if (commit) {
		const hint = `keep it with \`git branch NAME ${commit.replace(/ .*/s, '')}\`, or use \`git worktree remove\``;
		return {work: `holds a commit that is on no branch: ${commit}`, hint};
	}
	const keys = join(gitFolder, 'git-crypt');
	const hasOwnKey = attempt(() => lstatSync(keys))?.isDirectory() && listFolder(join(keys, 'keys')).length > 0;
	const hint = `save it with \`git-crypt export-key\`, then delete ${keys}`;
	return hasOwnKey ? {work: 'holds a git-crypt key of its own', hint} : undefined;
}

/** The same for a worktree and its submodules, whose whole repositories go with it. */
export async function findWorkInGit(top: string): Promise<ReturnType<typeof findWorkInRecord>> {
	for (const gitFolder of (await listSubmodules(top)).gitFolders) {
		const submodule = `holds the submodule ${basename(gitFolder.replace(/\/\.git$/, ''))}`;
		const unpushed = describeUnpushedWork(gitFolder);
		if (unpushed) return {work: `${submodule}, with ${unpushed}`, hint: 'push that work, or delete it yourself'};
		const found = findWorkInRecord(gitFolder);
		if (found) return {...found, work: `${submodule}, which ${found.work}`};
	}
	return findWorkInRecord(findRecord(top));
}

/** The commits whose work is in none of these: the main checkout, the worktree's base, and those two on a remote. */
export async function listUnmergedCommits(root: string, path: string): Promise<string[]> {
	const base = readBaseBranch(path);
	const local = await Promise.all([headCommit(root), base && findBranchTip(root, base)]);
	const remote = await Promise.all([listRemoteBranches(root, 'HEAD'), base ? listRemoteBranches(root, base) : []]);
	const tips = [...new Set([...local.flatMap(tip => tip || []), ...remote.flat().map(({tip}) => tip)])];
	const commits = await gitLines(path, ['log', '--format=%h %s', 'HEAD', ...tips.map(tip => `^${tip}`), '--']);
	if (commits.length === 0) return [];
	for (const tip of tips) {
		if (await isSquashedInto(path, 'HEAD', tip)) return [];
	}
	return commits;
}

/** Many files are named by their folders, so that one folder does not crowd out the rest. */
export function nameFiles(files: string[]): string {
	const most = 12;
	if (files.length <= most) return files.join(', ');
	const folders = new Map<string, {first: string; count: number}>();
	for (const file of files) {
		const folder = file.replace(/\/.*/s, '/');
		const {first = file, count = 0} = folders.get(folder) ?? {};
		folders.set(folder, {first, count: count + 1});
	}
	const names = [...folders].map(([folder, {first, count}]) =>
		count > 1 ? `${first} and ${count - 1} more in ${folder}` : first,
	);
	return names.slice(0, most).join(', ') + (names.length > most ? ' and more' : '');
}
