// The files that a new worktree was given by `.worktreeinclude` and its set-up. Until they change, they are nobody's work.
import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import {setImmediate} from 'node:timers/promises';
import * as z from 'zod/mini';
import {attempt, readJson, writeWhole} from '../system/files.js';
import {findCheckout} from './checkout.js';
import {fingerprintFile} from './file-state.js';

/** Each file's fingerprint, by its path from the top folder. */
export type Provided = Map<string, string>;

const listSchema = z.array(z.tuple([z.string(), z.string()]));

const findList = (top: string) => join(findCheckout(top)?.gitFolder ?? top, 'forkline-provided.json');

export const readProvided = (top: string): Provided => new Map(readJson(findList(top), listSchema));

/** There may be many thousands, so keys and frames get their turn in between. */
async function fingerprintFiles(top: string, files: Iterable<string>): Promise<Provided> {
	const fingerprints: Provided = new Map();
	for (const file of files) {
		if (fingerprints.size % 50 === 0) await setImmediate();
		fingerprints.set(file, fingerprintFile(join(top, file)));
	}
	return fingerprints;
}

/** Adds files as they are now. A folder, such as a nested repository, has no fingerprint, and is left out. */
export async function recordProvided(top: string, paths: string[]): Promise<void> {
	const files = paths.filter(path => attempt(() => lstatSync(join(top, path)))?.isDirectory() === false);
	if (files.length === 0) return;
	const all = new Map([...readProvided(top), ...(await fingerprintFiles(top, files))]);
	writeWhole(findList(top), JSON.stringify([...all]));
}

/** Those that have been edited since. Deleting one loses nothing. */
export async function listChangedProvided(top: string, provided: Provided): Promise<Set<string>> {
	const now = await fingerprintFiles(top, provided.keys());
	const changed = [...now].filter(([file, fingerprint]) => ![provided.get(file), 'absent'].includes(fingerprint));
	return new Set(changed.map(([file]) => file));
}
