// The files that a new worktree was given by `.worktreeinclude` and its set-up. Until they change, they are nobody's work.
import {lstatSync} from 'node:fs';
import {join, relative} from 'node:path';
import {setImmediate} from 'node:timers/promises';
import * as z from 'zod/mini';
import {attempt, readJson, tryStat, writeWhole} from '../system/files.js';
import {findCheckout} from './checkout.js';
import {fingerprintFile} from './file-state.js';

/** By each file's path from the top folder: its fingerprint, and for a copy the path of its original. */
export type Provided = {files: Map<string, string>; originals: Map<string, string>};

const pairs = z.array(z.tuple([z.string(), z.string()]));

/** The first version was the list of files alone. */
const listSchema = z.union([pairs, z.object({v: z.literal(2), files: pairs, originals: pairs})]);

const findList = (top: string) => join(findCheckout(top)?.gitFolder ?? top, 'forkline-provided.json');

export function readProvided(top: string): Provided {
	const stored = readJson(findList(top), listSchema) ?? [];
	const {files, originals} = Array.isArray(stored) ? {files: stored, originals: []} : stored;
	return {files: new Map(files), originals: new Map(originals)};
}

/** There may be many thousands, so keys and frames get their turn in between. */
export async function fingerprintFiles(top: string, files: Iterable<string>): Promise<Map<string, string>> {
	const fingerprints = new Map<string, string>();
	for (const file of files) {
		if (fingerprints.size % 50 === 0) await setImmediate();
		fingerprints.set(file, fingerprintFile(join(top, file)));
	}
	return fingerprints;
}

/** Adds files as they are now. A folder, such as a nested repository, has no fingerprint, and is left out. */
export async function recordProvided(top: string, paths: string[], copiedFrom?: string): Promise<void> {
	const added = paths.filter(path => attempt(() => lstatSync(join(top, path)))?.isDirectory() === false);
	if (added.length === 0) return;
	const {files, originals} = readProvided(top);
	for (const [file, fingerprint] of await fingerprintFiles(top, added)) {
		files.set(file, fingerprint);
		if (copiedFrom) originals.set(file, relative(top, join(copiedFrom, file)));
	}
	writeWhole(findList(top), JSON.stringify({v: 2, files: [...files], originals: [...originals]}));
}

/** Those that have been edited since, and the copies whose originals are gone. Deleting one loses nothing. */
export async function listChangedProvided(top: string, {files, originals}: Provided): Promise<Set<string>> {
	const present = [...(await fingerprintFiles(top, files.keys()))].filter(([, now]) => now !== 'absent');
	const isLastCopy = (file: string) => !tryStat(join(top, originals.get(file) ?? file));
	return new Set(present.filter(([file, now]) => now !== files.get(file) || isLastCopy(file)).map(([file]) => file));
}
