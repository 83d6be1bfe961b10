// Gives a new worktree what a checkout lacks: the included files, and what its set-up makes.
import {join} from 'node:path';
import {ForklineError} from '../errors.js';
import {remove, tryStat} from '../system/files.js';
import {adviseOnLock, tryLock} from '../system/lock.js';
import {copyIncluded} from './included-files.js';
import {listChangedProvided, readProvided, recordProvided} from './provided-files.js';
import {findUnsavedFiles} from './unsaved-work.js';
import {findRecord} from './worktrees.js';

/** `source` is the checkout that included files are copied from. */
export type Furnishing = {source?: string; setUp?: (top: string) => Promise<void>};

/** This lock's folder is there from the start of the work until it has succeeded. */
const findLock = (top: string) => join(findRecord(top), 'forkline-unfinished');

function takeLock(top: string): () => void {
	const release = tryLock(findLock(top));
	if (release) return release;
	throw new ForklineError('busy', `${top} is still being set up`, adviseOnLock(findLock(top)));
}

/** Throws while another command sets the worktree up. */
export function refuseIfBeingSetUp(top: string): void {
	if (tryStat(findLock(top))) takeLock(top)();
}

/** After a set-up that was cut off, the user may have worked here, so what is there already is not put down to this one. */
async function runSetup(top: string, setUp: (top: string) => Promise<void>): Promise<void> {
	const provided = readProvided(top);
	const changed = await listChangedProvided(top, provided);
	const before = new Set((await findUnsavedFiles(top)).irreplaceable);
	await setUp(top);
	const made = (await findUnsavedFiles(top)).irreplaceable.filter(file => !before.has(file) && !changed.has(file));
	const copies = [...provided.files.keys()].filter(file => !changed.has(file));
	await recordProvided(top, [...copies, ...made]);
}

export async function furnish(top: string, {source, setUp}: Furnishing): Promise<void> {
	const release = takeLock(top);
	try {
		if (source) await recordProvided(top, await copyIncluded(source, top), source);
		if (setUp) await runSetup(top, setUp);
		remove(findLock(top));
	} finally {
		release();
	}
}

/** Does the work again in a worktree where it was cut off. */
export async function finishFurnishing(top: string, furnishing: Furnishing): Promise<void> {
	if (tryStat(findLock(top))) await furnish(top, furnishing);
}
