// What git says of many documents at once. To ask for each of them would take eight processes a document.

import {realpathSync} from 'node:fs';
import {dirname} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import {gitLines} from '../../git/git.js';
import {type Advance, readAdvances} from '../../git/history.js';
import {type Snapshot, tryTakeSnapshot} from '../../git/snapshot.js';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import type {Result} from '../../system/run.js';
import {readSidecar} from '../sidecar.js';
import {tryGit} from '../try-git.js';

/** What is not in it, as after a failure of git, is asked for each document. */
export type Survey = {
	snapshot: Result<Snapshot | undefined>;
	/** The documents that are known not to be committed. */
	uncommitted: ReadonlySet<string>;
	/** For each commit that a document was written at, how HEAD has gone on from it; null if it is no ancestor. */
	advances: ReadonlyMap<string, Advance | null>;
};

/** Forkline's folder ignores itself, so as a rule nothing in it is committed. */
async function listUncommitted(project: Project, paths: readonly string[]): Promise<string[]> {
	const tracked = await tryGit(() => gitLines(project.root, ['ls-files', '--', '.forkline']));
	if (!tracked.ok || tracked.value.length > 0) return [];
	return paths.filter(path => {
		const folder = attempt(() => realpathSync.native(dirname(path)));
		return folder?.startsWith(`${handoffsFolder(project)}/`) && findCheckout(folder)?.top === project.root;
	});
}

export async function surveyDocuments(project: Project, paths: readonly string[], cwd: string): Promise<Survey> {
	const [snapshot, uncommitted] = await Promise.all([tryTakeSnapshot(cwd), listUncommitted(project, paths)]);
	const {worktree, head} = (snapshot.ok && snapshot.value) || {};
	const starts = paths.flatMap(path => readSidecar(path).sidecar?.repository?.head ?? []);
	const advances = worktree && head ? await tryGit(() => readAdvances(worktree, starts, head)) : undefined;
	return {snapshot, uncommitted: new Set(uncommitted), advances: advances?.ok ? advances.value : new Map()};
}
