// Where the work is done, and what git says of it.

import {findTopFolder} from '../../git/checkout.js';
import {type Snapshot, tryTakeSnapshot} from '../../git/snapshot.js';
import {databaseTarget} from '../database.js';
import type {Redactor} from '../secrets/redact.js';
import type {Sidecar} from '../sidecar.js';

/** The folder that a document is written about. */
export type Place = {cwd: string};

export type PlaceFacts = {
	/** The top of the worktree, or the folder itself outside git. */
	top: string;
	/** Absent outside git, and when git failed. */
	snapshot?: Snapshot;
	/** Why git could not be asked. */
	gitFailure?: string;
	database: string | null;
};

export async function examinePlace({cwd}: Place): Promise<PlaceFacts> {
	const top = findTopFolder(cwd);
	const taken = await tryTakeSnapshot(cwd);
	const fromGit = taken.ok ? {snapshot: taken.value} : {gitFailure: taken.reason};
	return {top, ...fromGit, database: databaseTarget(top)};
}

export async function describeRepository(
	root: string,
	{snapshot}: PlaceFacts,
	redactor: Redactor,
): Promise<Sidecar['repository']> {
	if (!snapshot) return null;
	const paths = await redactor.cleanAll(snapshot.dirty.map(({path}) => path));
	const dirty = snapshot.dirty.map((file, index) => ({...file, path: paths[index] ?? ''}));
	return {root, ...snapshot, dirty, recentCommits: await redactor.cleanAll(snapshot.recentCommits)};
}
