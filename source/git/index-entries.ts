// What a checkout's index holds, and the edits that it tells git's status to overlook.
import {lstatSync, mkdtempSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {attempt, remove} from '../system/files.js';
import {gitLines, gitOutput, splitLines} from './git.js';

export const marks = ['skip-worktree', 'assume-unchanged'] as const;

export type Mark = (typeof marks)[number];

export type IndexEntry = {path: string; mode: string; id: string; mark?: Mark};

export const isSubmodule = ({mode}: IndexEntry) => mode === '160000';

function parseEntry(line: string): IndexEntry {
	const tab = line.indexOf('\t');
	const [tag = '', mode = '', id = ''] = line.slice(0, tab).split(' ');
	const entry = {path: line.slice(tab + 1), mode, id};
	if (tag.toUpperCase() === 'S') return {...entry, mark: 'skip-worktree'};
	return tag === 'h' ? {...entry, mark: 'assume-unchanged'} : entry;
}

export const readIndex = async (top: string) =>
	(await gitLines(top, ['ls-files', '--stage', '-v', '-z'], '\0')).map(parseEntry);

/** A sparse checkout may lack very many files, so each folder is looked for once. */
function keepPresent(top: string, entries: IndexEntry[]): IndexEntry[] {
	const exists = (path: string) => attempt(() => lstatSync(join(top, path), {throwIfNoEntry: false})) !== undefined;
	const folders = new Set([...new Set(entries.map(({path}) => dirname(path)))].filter(exists));
	return entries.filter(({path}) => folders.has(dirname(path)) && exists(path));
}

/** The marked files that are on the disk, and differ from the index. Git compares them in an index with no marks. */
export async function listHiddenEdits(top: string, index: IndexEntry[]): Promise<IndexEntry[]> {
	const hidden = index.filter(entry => entry.mark && !isSubmodule(entry));
	const present = keepPresent(top, hidden);
	if (present.length === 0) return [];
	const scratch = mkdtempSync(join(tmpdir(), 'forkline-index-'));
	const off = ['core.ignoreStat', 'core.sparseCheckout', 'core.splitIndex'].map(name => `${name}=false`);
	const settings = [...off, 'core.fsmonitor=', 'core.hooksPath=/dev/null'];
	const overrides = {env: {GIT_INDEX_FILE: join(scratch, 'index')}, settings};
	try {
		const input = present.map(({mode, id, path}) => `${mode} ${id}\t${path}\0`).join('');
		await gitOutput(top, ['update-index', '-z', '--index-info'], {...overrides, input});
		await gitOutput(top, ['update-index', '-q', '--refresh'], overrides);
		const edited = new Set(splitLines(await gitOutput(top, ['diff-files', '--name-only', '-z'], overrides), '\0'));
		return present.filter(({path}) => edited.has(path));
	} finally {
		remove(scratch);
	}
}

/** Gives copies the marks of their originals, so that a private edit stays out of commits. */
export async function markFiles(top: string, files: readonly {path: string; mark?: Mark}[]): Promise<void> {
	if (!files.some(({mark}) => mark)) return;
	const tracked = new Set((await readIndex(top)).map(({path}) => path));
	for (const mark of marks) {
		const paths = files.filter(file => file.mark === mark && tracked.has(file.path)).map(({path}) => `${path}\0`);
		if (paths.length > 0) await gitOutput(top, ['update-index', `--${mark}`, '-z', '--stdin'], {input: paths.join('')});
	}
}
