import {tryStat} from '../system/files.js';
import {headCommit} from './branches.js';
import {findCheckout} from './checkout.js';
import {gitLines} from './git.js';
import {listHiddenEdits, type Mark, readIndex} from './index-entries.js';

/** `status` is git's two letters, which are `??` for a file that has not been added. A `mark` hides its edit from git. */
export type ChangedFile = {path: string; status: string; mark?: Mark};

export type Status = {branch: string | null; head: string | null; upstream: string | null; dirty: ChangedFile[]};

export const isConflicted = ({status}: ChangedFile) => status.includes('U') || status === 'AA' || status === 'DD';

/** Forkline's own folder is never part of the work. */
export const outsideOwnFolder = ['--', '.', ':(exclude).forkline'];

/** One entry of git-status's porcelain format 2. Its first field says how many fields come before the path. */
function parseEntry(entry: string): ChangedFile[] {
	const fields = entry.split(' ');
	const [kind, status = ''] = fields;
	const pathFrom = (index: number) => fields.slice(index).join(' ');
	if (kind === '1') return [{path: pathFrom(8), status}];
	if (kind === 'u') return [{path: pathFrom(10), status}];
	if (kind === '?') return [{path: pathFrom(1), status: '??'}];
	return [];
}

function findHeader(entries: string[], name: string): string | null {
	const value = entries.find(entry => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
	return value === undefined || value === '(initial)' || value === '(detached)' ? null : value;
}

/** The branch, HEAD and dirty files of a worktree. */
export async function readStatus(top: string): Promise<Status> {
	const flags = ['--porcelain=v2', '--branch', '-z', '--untracked-files=all', '--no-renames'];
	const entries = await gitLines(top, ['status', ...flags, ...outsideOwnFolder], '\0');
	// Git's status shows a damaged branch as one with no commits, and `headCommit` throws for it.
	const head = findHeader(entries, 'oid') ?? (await headCommit(top)) ?? null;
	return {
		branch: findHeader(entries, 'head'),
		head,
		upstream: findHeader(entries, 'upstream'),
		dirty: entries.flatMap(parseEntry),
	};
}

/** The same, with the edits that git's status has been told to overlook. They are work too. */
export async function readFullStatus(top: string): Promise<Status> {
	const status = await readStatus(top);
	const edits = await listHiddenEdits(top, await readIndex(top));
	const staged = new Map(status.dirty.map(file => [file.path, file.status[0]]));
	const hidden = edits.map(({path, mark}) => ({path, status: `${staged.get(path) ?? '.'}M`, mark}));
	const isHidden = new Set(edits.map(({path}) => path));
	return {...status, dirty: [...status.dirty.filter(({path}) => !isHidden.has(path)), ...hidden]};
}

/** Nothing where the count is not known: outside git, or when git fails. */
export async function countDirtyFiles(folder: string): Promise<number | undefined> {
	const top = tryStat(folder) && findCheckout(folder)?.top;
	return top ? (await readStatus(top).catch(() => undefined))?.dirty.length : undefined;
}
