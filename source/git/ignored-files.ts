// Tells the ignored files that can be made again from those that may be somebody's only copy.
import {accessSync, constants, type Dirent, lstatSync} from 'node:fs';
import {readdir} from 'node:fs/promises';
import {basename, join, relative} from 'node:path';
import {attempt, listFolder, readRange, readText, tryStat} from '../system/files.js';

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
const code = /\.([cm]?[jt]sx?|map|py[ci]?|[hcoad]|rs|rlib|rmeta|so|class|jar|css|html|md|svg|png)$/;

/** Whether a file is a key, a `.env` or a database, by its name or by how it starts. It throws if it cannot be read. */
function isPrecious(path: string): boolean {
	const name = basename(path).toLowerCase();
	if (code.test(name) || /^\.env.*\.(example|sample|template|dist)$/.test(name)) return false;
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

export const unreadable = (name: string) => `${name} (it cannot be read)`;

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
export async function findIrreplaceable(top: string, ignored: string[], copies: Copies): Promise<string[]> {
	const search: Search = {...copies, top, found: []};
	for (const name of ignored) {
		if (name.endsWith('/')) await searchFolder(search, name, false);
		else if (attempt(() => lstatSync(join(top, name)))?.isFile() !== false) searchFile(search, name, false);
	}
	return search.found;
}
