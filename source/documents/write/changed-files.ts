// Tells the files that a conversation changed from those that others changed while it went on, or since.
import {join} from 'node:path';
import {readChangeTime} from '../../git/file-state.js';
import {gitLines} from '../../git/git.js';
import {listHeadMoves} from '../../git/reflog.js';
import type {Snapshot} from '../../git/snapshot.js';
import {outsideOwnFolder} from '../../git/status.js';
import type {Period, TranscriptSummary} from '../conversation/transcript-summary.js';
import {shortenPath} from '../format.js';
import type {Redactor} from '../secrets/redact.js';
import {gitFailureWords, tryGit} from '../try-git.js';
import type {FolderFacts} from './work-folder.js';

/** Each list has the most recent last. `gap` says why some may be missing. */
export type ChangedFiles = {own: string[]; others: string[]; earlier: string[]; gap?: string};

const mostStored = 1000;

/** A file's time comes from a coarser clock than a transcript's. In milliseconds. */
const clockSlack = 20;

const keepLastOfEach = (paths: string[]) => [...new Set(paths.toReversed())].reverse();

const overlaps = (writePeriods: readonly Period[], from: number, to = from) =>
	writePeriods.some(({start, end}) => to >= start - clockSlack && from <= end + clockSlack);

type Committed = {path: string; commit: string; at: number; isMerge: boolean};

/** The files of a branch's commits from a second on, oldest first. A merge has all that it brought in. */
async function listCommitted(worktree: string, tip: string, second: number): Promise<Committed[]> {
	const range = ['--first-parent', '-m', '-500', `--since=@${second} +0000`, tip];
	const format = ['--reverse', '--format=/%ct %H %P', '--name-only', '--no-renames', '-z'];
	const fields = await gitLines(worktree, ['log', ...format, ...range, ...outsideOwnFolder], '\0');
	let header = {commit: '', at: 0, isMerge: false};
	return fields.flatMap(field => {
		// No path in a repository starts with a slash, so that marks a commit.
		if (!field.startsWith('/')) return {path: field.replace(/^\n/, ''), ...header};
		const [time, commit = '', ...parents] = field.slice(1).trim().split(' ');
		header = {commit, at: Number(time) * 1000, isMerge: parents.length > 1};
		return [];
	});
}

/** Commits that only arrived in the worktree, by a pull, a merge or a landing, and those that were made there. */
async function readArrivals(worktree: string): Promise<(commit: string) => boolean> {
	const moves = await listHeadMoves(worktree);
	const isMaking = (action: string) =>
		/^(commit|revert|am|cherry-pick)\b|\((pick|reword|edit|squash|fixup|continue)\)/.test(action);
	const made = new Set(moves.filter(({action}) => isMaking(action)).map(({commit}) => commit));
	return commit => moves.length > 0 && !made.has(commit);
}

/** A change is the conversation's if it was made while one of its tools ran that can write. */
async function sortChanges({worktree, head, dirty}: Snapshot, {startedAt = 0, writePeriods}: TranscriptSummary) {
	const firstSecond = Math.floor(startedAt / 1000);
	const changeTime = (path: string) => readChangeTime(join(worktree, path));
	const committed = head ? await listCommitted(worktree, head, firstSecond) : [];
	const hasArrived = committed.length > 0 ? await readArrivals(worktree) : () => false;
	const sorted = {own: [] as string[], others: [] as string[]};
	for (const {path, commit, at, isMerge} of committed) {
		const changedAt = changeTime(path);
		// Git keeps whole seconds, so within the first one the file's own time decides.
		if (at <= firstSecond * 1000 && changedAt < startedAt) continue;
		// A file that has been written again since its commit no longer shows who wrote it first.
		const showsWriter = changedAt >= startedAt && changedAt < at + 1000;
		const isOwn = showsWriter ? overlaps(writePeriods, changedAt) : overlaps(writePeriods, at, at + 999);
		sorted[isOwn && !isMerge && !hasArrived(commit) ? 'own' : 'others'].push(path);
	}
	for (const {path} of dirty) {
		const changedAt = changeTime(path);
		if (changedAt >= startedAt) sorted[overlaps(writePeriods, changedAt) ? 'own' : 'others'].push(path);
	}
	return sorted;
}

/** The files that the agent's tools and commands changed, those that others have changed since it began, and the line's. */
export async function listChangedFiles(
	{top, snapshot}: FolderFacts,
	conversation: TranscriptSummary,
	inherited: string[],
): Promise<ChangedFiles> {
	const fromGit = await tryGit(async () =>
		snapshot && conversation.startedAt ? sortChanges(snapshot, conversation) : undefined,
	);
	const seen = fromGit.ok ? fromGit.value : undefined;
	const edited = [...conversation.files.keys()].map(path => shortenPath(path, top));
	const own = keepLastOfEach([...(seen?.own ?? []), ...edited]);
	const isOwn = new Set(own);
	return {
		own,
		others: keepLastOfEach(seen?.others ?? []).filter(path => !isOwn.has(path)),
		earlier: keepLastOfEach(inherited).filter(path => !isOwn.has(path)),
		gap: fromGit.ok
			? undefined
			: `Files may be missing, since ${gitFailureWords('what was committed', fromGit.reason)}.`,
	};
}

export async function storeFiles({own, earlier}: ChangedFiles, redactor: Redactor): Promise<string[]> {
	const latest = [...earlier, ...own].slice(-mostStored);
	return latest.length > 0 ? redactor.cleanAll(latest) : [];
}
