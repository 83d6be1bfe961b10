// A worktree's changes file by file, for a reader that steps through them.
import {join} from 'node:path';
import {DiffReader, type FileChange, measureLine, namedChange, roomForPatches} from './diff-output.js';
import {gitFailed, gitLines, runGit} from './git.js';
import {findBranchRange, findEmptyTree, mostShown, readAddedLines} from './patches.js';
import {outsideOwnFolder, readStatus} from './status.js';

/** In changed lines. Past these limits a file is listed and counted, but its patch is not read. */
const most = {ofFile: 20_000, inAll: 200_000};
/** A command line has room for only so many names. */
const mostLeftOut = 500;
const mostCommits = 200;

const listFlags = ['--raw', '--numstat', '-z', '--find-renames', '--submodule=short'];
const plainFlags = ['--no-color', '--no-ext-diff', '--no-textconv'];

async function runDiff(top: string, args: string[], leftOut: string[] = []): Promise<FileChange[]> {
	const paths = [...outsideOwnFolder, ...leftOut.map(path => `:(exclude,literal)${path}`)];
	const reader = new DiffReader();
	let complaint = '';
	const result = await runGit(top, ['diff', ...listFlags, ...plainFlags, ...args, ...paths], {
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

async function readFileChanges(top: string, ...revisions: string[]): Promise<FileChange[]> {
	const listed = await runDiff(top, revisions);
	if (listed.length === 0) return [];
	const tooLarge = findTooLarge(listed);
	const leftOut = tooLarge.flatMap(listPaths);
	const patched = await runDiff(top, ['--patch', ...revisions], leftOut.slice(-mostLeftOut));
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

/** Each file that git's status calls dirty is among the `files`. A rename is two dirty files. */
export async function readUncommittedChanges(top: string): Promise<{dirty: number; files: FileChange[]}> {
	const {head, dirty} = await readStatus(top);
	const tracked = await readFileChanges(top, head ?? (await findEmptyTree(top)));
	const known = new Set(tracked.flatMap(listPaths));
	const indexOnly = dirty
		.filter(({status, path}) => status !== '??' && !known.has(path))
		.map(({path}): FileChange => ({...namedChange(path, 'M'), omitted: 'index-only'}));
	const added = readNewFiles(
		top,
		dirty.flatMap(({status, path}) => (status === '??' ? path : [])),
	);
	return {dirty: dirty.length, files: [...tracked, ...indexOnly, ...added]};
}

export type Commit = {id: string; at: number; subject: string};

function parseCommit(line: string): Commit {
	const [id = '', seconds, ...words] = line.split(' ');
	return {id, at: Number(seconds) * 1000, subject: words.join(' ')};
}

/** What the branch has committed since it left its base, with the newest of its commits; nothing if it has none. */
export async function readBranchChanges(top: string) {
	const range = await findBranchRange(top);
	if (!range || range.start === range.head) return undefined;
	const {base, start, head} = range;
	const [log, [total], files] = await Promise.all([
		gitLines(top, ['log', `--max-count=${mostCommits}`, '--format=%h %ct %s', `${start}..${head}`, '--']),
		gitLines(top, ['rev-list', '--count', `${start}..${head}`, '--']),
		readFileChanges(top, start, head),
	]);
	return {base, commits: log.map(parseCommit), commitCount: Number(total), files};
}
