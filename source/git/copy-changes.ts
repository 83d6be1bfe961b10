// Takes a worktree's uncommitted changes along to a new worktree.
import {cpSync, lstatSync, realpathSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {ForklineError} from '../errors.js';
import {attempt, remove, tryStat} from '../system/files.js';
import {listPrivateModes, restrictModes} from './file-modes.js';
import {isInnerRepository} from './file-state.js';
import {markFiles} from './index-entries.js';
import {type ChangedFile, readFullStatus} from './status.js';

/** It throws for a submodule, since a copy would share its repository with the original. */
export async function listChangesToCopy(top: string): Promise<ChangedFile[]> {
	const {dirty} = await readFullStatus(top);
	return dirty.filter(({path, status}) => {
		const entry = tryStat(join(top, path, '.git'));
		if (!entry) return true;
		if (!isInnerRepository(top, path)) return false;
		const isSelfContained = status === '??' && entry.isDirectory();
		if (isSelfContained) return true;
		throw new ForklineError(
			'dirty-submodule',
			`the submodule ${path} has changes, which cannot be copied to another worktree`,
			'commit or stash them, and commit the submodule in the repository around it; or leave out `--with-changes`',
		);
	});
}

/** A file whose folder has become a link or a file is deleted, whatever its path now leads to. */
function isPresent(path: string): boolean {
	const isInOwnFolder = attempt(() => realpathSync(dirname(path))) === dirname(path);
	return isInOwnFolder && attempt(() => lstatSync(path)) !== undefined;
}

/** Copies, so that the source's files and index stay as they are. */
export async function copyChanges(changes: ChangedFile[], from: string, to: string): Promise<void> {
	const paths = changes.map(({path}) => path);
	const source = realpathSync(from);
	for (const path of paths) {
		if (isPresent(resolve(to, path))) remove(resolve(to, path));
	}
	for (const path of paths.filter(each => isPresent(resolve(source, each)))) {
		cpSync(join(source, path), join(to, path), {recursive: true, verbatimSymlinks: true});
	}
	restrictModes(to, listPrivateModes(source, paths));
	await markFiles(to, changes);
}
