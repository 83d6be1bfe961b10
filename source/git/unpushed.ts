// What a remote lacks of some work: its commits, its uncommitted files, and the lines that they add.
import {ForklineError} from '../errors.js';
import {type GitArguments, gitFailed, gitLines, longTimeout, runGit} from './git.js';
import {type Changes, describeRange, type Scratch} from './pack.js';

/** `bases` are the commits that the work stands on, and that are not sent. */
export type Unpushed = {head: string; bases: readonly string[]; changes?: Changes};

/** The newest commits of a history that are reached from any of the `tips`. */
export async function findBases(top: string, head: string, tips: readonly string[]): Promise<string[]> {
	const walked = await gitLines(top, ['rev-list', '--boundary', '--stdin'], '\n', {input: describeRange([head], tips)});
	return walked.length === 0 ? [head] : walked.flatMap(line => (line.startsWith('-') ? line.slice(1) : []));
}

/** Where the branches of a remote, or with none of all remotes, stood at the last fetch. */
export async function listFetchedTips(top: string, remote = ''): Promise<{branch: string; tip: string}[]> {
	const prefix = `refs/remotes/${remote}`;
	const lines = await gitLines(top, ['for-each-ref', '--format=%(objectname) %(refname)', prefix]);
	return lines.map(line => ({
		tip: line.split(' ')[0] ?? '',
		branch: line.split(' ')[1]?.slice(prefix.length + 1) ?? '',
	}));
}

/** No setting or attribute of the user's may hide a change. */
const plainDiff = ['--no-renames', '--no-ext-diff', '--no-textconv', '--no-relative', '--ignore-submodules=none'];
const plainLog = ['log', '--stdin', '--root', '--cc', '--no-notes', '--no-use-mailmap', ...plainDiff] as const;

export async function describeUnpushed(top: string, scratch: Scratch, {head, bases, changes}: Unpushed) {
	const range = {...scratch, input: describeRange([head], bases)};
	const listChanged = (tree: string) =>
		gitLines(top, ['diff-tree', '-r', '-z', '--name-only', ...plainDiff, head, tree], '\0', scratch);
	const [commits, committed, ...dirty] = await Promise.all([
		gitLines(top, ['log', '--stdin', '--format=%h %s'], '\n', range),
		gitLines(top, [...plainLog, '--format=', '--name-only', '-z'], '\0', range),
		...Object.values(changes ?? {}).map(listChanged),
	]);
	return {commits, committed: [...new Set(committed)], uncommitted: [...new Set(dirty.flat())]};
}

/** Lines that are added at one place, from line `first` on. With no `path`, they are a commit's message. */
export type Addition = {commit?: string; path?: string; first: number; lines: string[]};

/** In characters. */
const largestPatch = 256 * 1024 * 1024;

/** Of a binary file, only what could be words. Text in UTF-16 has a zero beside each letter. */
function keepWords(line: string): string {
	const text = line.replaceAll('\0', '');
	return text.includes('\uFFFD') ? (text.match(/[ -~]{16,}/g) ?? []).join(' ') : text;
}

/** Reads a patch with no context, in which each commit starts with a line of its own. */
export function parseAdditions(lines: Iterable<string>): Addition[] {
	const additions: Addition[] = [];
	let place: Pick<Addition, 'commit' | 'path'> = {};
	let current: Addition | undefined;
	/** A merge has a column of signs for each parent. Outside a hunk there are none. */
	let columns = 0;
	const begin = (first: number) => {
		current = {...place, first, lines: []};
		additions.push(current);
	};
	for (const line of lines) {
		const hunk = line.startsWith('@@') && /^(@+) [^+]*\+(\d+)/.exec(line);
		if (line.startsWith('commit ')) {
			[place, columns] = [{commit: line.slice(7)}, 0];
			begin(1);
		} else if (line.startsWith('diff ')) [current, columns] = [undefined, 0];
		else if (hunk) {
			columns = (hunk[1]?.length ?? 2) - 1;
			begin(Number(hunk[2]));
		} else if (columns > 0) {
			const signs = line.slice(0, columns);
			if (/^[+ ]+$/.test(signs)) current?.lines.push(signs.includes(' ') ? '' : keepWords(line.slice(columns)));
		} else if (line.startsWith('+++ ')) place = {...place, path: line.replace(/^\+\+\+ ("?)b\/|\t$/g, '$1')};
		else current?.lines.push(line.slice(1));
	}
	return additions.filter(({lines}) => lines.length > 0);
}

async function readAdditions(top: string, args: GitArguments, how: Scratch & {input?: string}): Promise<Addition[]> {
	const pieces: string[] = [];
	let size = 0;
	function onOutput(text: string, stream: string): void {
		size += text.length;
		if (stream === 'stdout' && size <= largestPatch) pieces.push(text);
	}
	const result = await runGit(top, args, {...how, onOutput, timeout: longTimeout, settings: ['core.quotePath=false']});
	if (!result.ok) throw gitFailed(args[0], top, result);
	if (size <= largestPatch) return parseAdditions(pieces.join('').split('\n'));
	throw new ForklineError(
		'too-large',
		'the work adds over 256 MiB, which is too much to scan for secrets',
		'push its large commits with git; have git ignore what is no part of the work',
	);
}

/** Every line that the commits and the uncommitted work add, also one that a later commit takes out again. */
export async function listAdditions(
	top: string,
	scratch: Scratch,
	{head, bases, changes}: Unpushed,
): Promise<Addition[]> {
	const patch = [
		'--patch',
		'--unified=0',
		'--inter-hunk-context=0',
		'--text',
		'--submodule=short',
		'--src-prefix=a/',
		'--dst-prefix=b/',
	];
	const range = {...scratch, input: describeRange([head], bases)};
	const all = await Promise.all([
		...[...new Set([changes?.files ?? [], changes?.index ?? []].flat())].map(tree =>
			readAdditions(top, ['diff-tree', '-r', ...plainDiff, ...patch, head, tree], scratch),
		),
		// The message is indented, so that none of its lines can pass for a part of the patch.
		readAdditions(top, [...plainLog, ...patch, '--format=commit %h%n%w(0,1,1)%B'], range),
	]);
	return all.flat();
}
