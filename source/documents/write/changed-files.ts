import {listChangedSince} from '../../git/changed-since.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import type {Redactor} from '../secrets/redact.js';
import type {PlaceFacts} from './place.js';
import {shortenPath} from './spelling.js';
import type {TranscriptSummary} from './transcript-summary.js';

/** Each list has the most recent last. `gap` says why some may be missing. */
export type ChangedFiles = {own: string[]; earlier: string[]; gap?: string};

const mostStored = 1000;

const keepLastOfEach = (paths: string[]) => [...new Set(paths.toReversed())].reverse();

/** The files that the agent's tools edited, those that git shows as changed since the session began, and the line's. */
export async function listChangedFiles(
	{top, snapshot}: PlaceFacts,
	{files, startedAt}: TranscriptSummary,
	inherited: string[],
): Promise<ChangedFiles> {
	const fromGit = await askGit(async () => (snapshot && startedAt ? listChangedSince(snapshot, startedAt) : []));
	const edited = [...files.keys()].map(path => shortenPath(path, top));
	const own = keepLastOfEach([...(fromGit.ok ? fromGit.value : []), ...edited]);
	const isOwn = new Set(own);
	return {
		own,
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
