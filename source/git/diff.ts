// A worktree's uncommitted changes and its branch's, as one patch or file by file.
import {lstatSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {attempt} from '../system/files.js';
import {decodeText} from '../text/decode.js';
import {findBranchTip, findDefaultBranch, findRemoteTip, headCommit} from './branches.js';
import {askGit, type GitOverrides, gitFailed, gitLines, runGit} from './git.js';
import {outsideOwnFolder, readStatus} from './status.js';
import {readBaseBranch} from './worktrees.js';

export type FileChange = {
	path: string;
	/** The name that it had before a rename. */
	from: string | null;
	/** Git's letter, such as `M` or `R`, or `?` for a file that is not added. */
	status: string;
	/** The modes before and after, if they differ. */
	modes: string[] | null;
	/** Both are null for a file whose lines were not counted. */
	added: number | null;
	removed: number | null;
	/** Its hunks, each starting with an `@@` line. */
	lines: string[];
	/** Why its lines are not given. */
	omitted: 'binary' | 'large' | 'unread' | 'index-only' | null;
};

export const namedChange = (path: string, status: string): FileChange => ({
	path,
	from: null,
	status,
	modes: null,
	added: null,
	removed: null,
	lines: [],
	omitted: null,
});

const absentMode = '000000';

function parseLists(text: string): FileChange[] {
	const fields = text.split('\0');
	const files: FileChange[] = [];
	let at = 0;
	const take = () => fields[at++] ?? '';
	while (fields[at]?.startsWith(':')) {
		const [before = '', after = '', , , score = ''] = take().slice(1).split(' ');
		const from = /^[RC]/.test(score) ? take() : null;
		const hasNewMode = before !== after && before !== absentMode && after !== absentMode;
		files.push({...namedChange(take(), score.charAt(0)), from, modes: hasNewMode ? [before, after] : null});
	}
	const byPath = new Map(files.map(file => [file.path, file]));
	while (fields[at]) {
		const [, added, removed, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(take()) ?? [];
		// A rename has no name here. Its old name and its new one follow.
		if (!name) at++;
		const file = byPath.get(name || take());
		const counts = added === '-' ? {omitted: 'binary'} : {added: Number(added), removed: Number(removed)};
		if (file) Object.assign(file, counts);
	}
	return files;
}

/** A longer line is kept with one more character than this, which shows that it was cut. */
const longestLine = 1000;

/** In characters, with some more for each line. A file may take a quarter of what is left, so that small ones still fit. */
const roomForPatches = 8_000_000;
const measureLine = (line: string) => line.length + 16;

type Patch = {heading: string; lines: string[]; size: number; isTooLarge: boolean};

/** Takes the output piece by piece, and holds a bounded part of it, however long the patch or any line of it. */
class DiffReader {
	private lists = '';
	private isPastLists = false;
	private line = '';
	private room = roomForPatches;
	private readonly patches: Patch[] = [];
	private isInHunk = false;

	take(piece: string): void {
		let text = piece;
		if (!this.isPastLists) {
			const end = (this.lists.endsWith('\0') ? `\0${piece}` : ` ${piece}`).indexOf('\0\0');
			this.lists += end < 0 ? piece : piece.slice(0, end);
			if (end < 0) return;
			this.isPastLists = true;
			text = piece.slice(end + 1);
		}
		for (const [index, part] of text.split('\n').entries()) {
			if (index > 0) this.endLine();
			if (this.line.length <= longestLine || this.line.startsWith('diff --git ')) this.line += part;
		}
	}

	finish(): FileChange[] {
		this.endLine();
		return parseLists(this.lists).map((file, index) => {
			const {lines = [], isTooLarge} = this.patches[index] ?? {};
			return isTooLarge ? {...file, omitted: 'large'} : {...file, lines};
		});
	}

	private endLine(): void {
		const {line} = this;
		const patch = this.patches.at(-1);
		this.line = '';
		if (line.startsWith('diff --git ')) {
			this.isInHunk = false;
			// A file that became a link has two patches, under the same heading.
			if (line === patch?.heading) return;
			if (patch && !patch.isTooLarge) this.room -= patch.size;
			this.patches.push({heading: copy(line), lines: [], size: 0, isTooLarge: false});
			return;
		}
		this.isInHunk ||= line.startsWith('@@');
		if (!patch || patch.isTooLarge || !this.isInHunk || line === '') return;
		const kept = copy(line.slice(0, longestLine + 1));
		patch.lines.push(kept);
		patch.size += measureLine(kept);
		if (patch.size > this.room / 4) Object.assign(patch, {lines: [], isTooLarge: true});
	}
}

/** A slice of a string keeps all of that string in memory. */
const copy = (text: string) => Buffer.from(text).toString();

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

/** Where the branch left its base: the one that its worktree came from, else the default. */
async function findBranchRange(top: string): Promise<{base: string; start: string; head: string} | undefined> {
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

/** In changed lines. Past these limits a file is listed and counted, but its patch is not read. */
const most = {ofFile: 20_000, inAll: 200_000};
/** A command line has room for only so many names. */
const mostLeftOut = 500;
const mostCommits = 200;

const listFlags = ['--raw', '--numstat', '-z', '--find-renames', '--submodule=short'];
const plainFlags = ['--no-color', '--no-ext-diff', '--no-textconv'];

type Variables = GitOverrides['env'];

async function runDiff(top: string, args: string[], env: Variables, leftOut: string[] = []): Promise<FileChange[]> {
	const paths = [...outsideOwnFolder, ...leftOut.map(path => `:(exclude,literal)${path}`)];
	const reader = new DiffReader();
	let complaint = '';
	const result = await runGit(top, ['diff', ...listFlags, ...plainFlags, ...args, ...paths], {
		env,
		onOutput(text, stream) {
			if (stream === 'stdout') reader.take(text);
			else complaint = (complaint + text).slice(-4000);
		},
	});
	if (!result.ok)
		throw gitFailed('diff', top, {...result, reason: (result.kind === 'failed' && complaint) || result.reason});
	return reader.finish();
}

const countLines = ({added, removed}: FileChange) => (added ?? 0) + (removed ?? 0);

/** The small files are read first, since the large ones are mostly generated. */
function findTooLarge(files: FileChange[]): FileChange[] {
	const tooLarge: FileChange[] = [];
	let total = 0;
	for (const file of files.toSorted((one, other) => countLines(one) - countLines(other))) {
		total += countLines(file);
		if (countLines(file) > most.ofFile || total > most.inAll) tooLarge.push(file);
	}
	return tooLarge;
}

const listPaths = ({from, path}: FileChange) => (from === null ? [path] : [from, path]);

const byPath = (one: FileChange, other: FileChange) => (one.path < other.path ? -1 : 1);

export async function readFileChanges(top: string, revisions: string[], env?: Variables): Promise<FileChange[]> {
	const listed = await runDiff(top, revisions, env);
	if (listed.length === 0) return [];
	const tooLarge = findTooLarge(listed);
	const leftOut = tooLarge.flatMap(listPaths);
	const patched = await runDiff(top, ['--patch', ...revisions], env, leftOut.slice(-mostLeftOut));
	const isLeftOut = new Set(leftOut);
	const unread = tooLarge.map((file): FileChange => ({...file, omitted: 'large'}));
	return [...patched.filter(({path}) => !isLeftOut.has(path)), ...unread].sort(byPath);
}

function readNewFiles(top: string, paths: string[]): FileChange[] {
	let room = roomForPatches;
	return paths.map((path, index) => {
		const lines = index < mostShown ? readAddedLines(join(top, path)) : [];
		const size = lines.reduce((sum, line) => sum + measureLine(line), 0);
		if (lines.length === 0 || size > room / 4) return {...namedChange(path, '?'), omitted: 'unread'};
		room -= size;
		const hunk = [`@@ -0,0 +1,${lines.length} @@`, ...lines];
		return {...namedChange(path, '?'), added: lines.length, removed: 0, lines: hunk};
	});
}

/** The files as they are now, against a commit, by default HEAD. Each that git's status calls dirty is among the `files`. A rename is two dirty files. */
export async function readChangesSince(top: string, start?: string): Promise<{dirty: number; files: FileChange[]}> {
	const {head, dirty} = await readStatus(top);
	const tracked = await readFileChanges(top, [start ?? head ?? (await findEmptyTree(top))]);
	const known = new Set(tracked.flatMap(listPaths));
	const indexOnly = dirty
		.filter(({status, path}) => !start && status !== '??' && !known.has(path))
		.map(({path}): FileChange => ({...namedChange(path, 'M'), omitted: 'index-only'}));
	const added = readNewFiles(
		top,
		dirty.flatMap(({status, path}) => (status === '??' ? path : [])),
	);
	return {dirty: dirty.length, files: [...tracked, ...indexOnly, ...added]};
}

type Commit = {id: string; at: number; subject: string};

function parseCommit(line: string): Commit {
	const [id = '', seconds, ...words] = line.split(' ');
	return {id, at: Number(seconds) * 1000, subject: words.join(' ')};
}

/** Where the branch left its base, with the newest of its commits; nothing if it has none. */
export async function readBranchCommits(top: string) {
	const range = await findBranchRange(top);
	if (!range || range.start === range.head) return undefined;
	const {base, start, head} = range;
	const [log, [total]] = await Promise.all([
		gitLines(top, ['log', `--max-count=${mostCommits}`, '--format=%h %ct %s', `${start}..${head}`, '--']),
		gitLines(top, ['rev-list', '--count', `${start}..${head}`, '--']),
	]);
	return {base, start, commits: log.map(parseCommit), commitCount: Number(total)};
}
