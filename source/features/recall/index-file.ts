// The index of one source is one file, which is never changed, only replaced. For each block it holds the folded text
// and the passages. Then come the table of blocks, their filters, the contents, and the contents' length and checksum.
// A search that the filters rule out reads only the last three.
import {closeSync, fstatSync, openSync, readSync, type Stats} from 'node:fs';
import {dirname, join} from 'node:path';
import {indexDigest} from '../../build.js';
import {listEnvValues} from '../../documents/secrets/env-values.js';
import type {Project} from '../../store/project.js';
import {attempt, listFolder, readRange, remove, tryStat} from '../../system/files.js';
import {hour, isWithin} from '../../text/time.js';
import type {Bookmark, Passage} from './source.js';

/** An index holds decoded, redacted and folded text, so it stands as long as that code and Unicode stay the same. */
export const indexVersion = `${indexDigest} ${process.versions.unicode}`;

export type Part = [start: number, length: number, checksum: number];

export type IndexedBlock = {
	newest: number;
	bookmark?: Bookmark;

	folded: Part;
	passages: Part;
};

/**
 * A source's file as it was when it was read. `ends` is a checksum of its first and last bytes, and `secrets` has one
 * for each value from a `.env` file that was redacted.
 */
export type Stamp = {path: string; inode: number; size: number; changed: number; ends: number; secrets: number[]};

/** `filterEnds` says where each block's filter ends among the `filters`. */
export type Contents = {version: string; source: Stamp; table: Part; filters: Part; filterEnds: number[]};

export type Index = Contents & {file: number};

export const footerLength = 8;

/** FNV-1a, four bytes at a step. It finds damage; the store is private, so nothing need find forgery. */
export function checksum(bytes: Buffer): number {
	const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
	const words = new Int32Array(aligned.buffer, aligned.byteOffset, bytes.length >> 2);
	let sum = 0x811c9dc5 | 0;
	for (let index = 0; index < words.length; index++) sum = Math.imul(sum ^ (words[index] ?? 0), 0x01000193);
	for (let index = words.length * 4; index < bytes.length; index++)
		sum = Math.imul(sum ^ (bytes[index] ?? 0), 0x01000193);
	return sum;
}

/** Reads go through one buffer, since a search makes thousands. */
let shared = Buffer.allocUnsafeSlow(256 * 1024);

/** The bytes are valid until the next read. */
export function readBytes(file: number, start: number, length: number): Buffer {
	if (length > shared.length) shared = Buffer.allocUnsafeSlow(length);
	return shared.subarray(0, readSync(file, shared, 0, length, start));
}

/** The same, but it throws if the bytes are damaged. */
export function readPart(file: number, [start, length, sum]: Part): Buffer {
	const bytes = readBytes(file, start, length);
	if (bytes.length !== length || checksum(bytes) !== sum) throw new Error('the search index is damaged');
	return bytes;
}

export const readTable = ({file, table}: Index): IndexedBlock[] => JSON.parse(readPart(file, table).toString());

export const readPassages = (file: number, block: IndexedBlock): Passage[] =>
	JSON.parse(readPart(file, block.passages).toString());

/** This many bytes at the end of an index usually hold all of its contents. */
const usualTail = 2048;

function readContents(file: number): Contents | undefined {
	const {size} = fstatSync(file);
	const tail = readBytes(file, Math.max(0, size - usualTail), Math.min(size, usualTail));
	const length = tail.readUInt32LE(tail.length - footerLength);
	const sum = tail.readInt32LE(tail.length - 4);
	if (length > size - footerLength) return undefined;
	const isInTail = length + footerLength <= tail.length;
	const bytes = isInTail
		? tail.subarray(-footerLength - length, -footerLength)
		: readBytes(file, size - footerLength - length, length);
	if (checksum(bytes) !== sum) return undefined;
	// The checksum and the version show that this code wrote it, so its shape is known.
	const contents: Contents = JSON.parse(bytes.toString());
	return contents.version === indexVersion ? contents : undefined;
}

/** An index that is missing, damaged or of another version opens as nothing. The caller closes `file`. */
export function openIndex(path: string): Index | undefined {
	const file = attempt(() => openSync(path, 'r'));
	if (file === undefined) return undefined;
	const contents = attempt(() => readContents(file));
	if (!contents) closeSync(file);
	return contents && {file, ...contents};
}

const endLength = 4096;

function sumEnds(path: string, size: number): number {
	const length = Math.min(size, endLength);
	return checksum(Buffer.concat([readRange(path, 0, length), readRange(path, size - length, size)]));
}

const sums = new WeakMap<string[], number[]>();

function sumSecrets(): number[] {
	return listEnvValues().flatMap(values => {
		if (!sums.has(values))
			sums.set(
				values,
				values.map(value => checksum(Buffer.from(value))),
			);
		return sums.get(values) ?? [];
	});
}

/** A stamp tells later whether a source is as its index saw it, has only grown, or is another file. */
export function takeStamp(path: string, {ino, size, ctimeMs}: Stats): Stamp {
	return {path, inode: ino, size, changed: ctimeMs, ends: sumEnds(path, size), secrets: sumSecrets()};
}

/** An index from before a secret was known may hold it. */
const isSameFile = (stamp: Stamp, path: string, stat: Stats) =>
	stamp.path === path && stamp.inode === stat.ino && sumSecrets().every(sum => stamp.secrets.includes(sum));

export const isUnchanged = (stamp: Stamp, path: string, stat: Stats) =>
	isSameFile(stamp, path, stat) && stamp.size === stat.size && stamp.changed === stat.ctimeMs;

export const hasOnlyGrown = (stamp: Stamp, path: string, stat: Stats) =>
	isSameFile(stamp, path, stat) && stamp.size < stat.size && sumEnds(path, stamp.size) === stamp.ends;

const indexSuffix = '.index';

export const indexFolder = (project: Project) => `${project.store}/search`;

/** The index of a session's transcript, or of a document that the store has no copy of. */
export const ownIndexPath = (project: Project, id: string) => `${indexFolder(project)}/${id}${indexSuffix}`;

/** The index of a file in the store's copy of a handoff lies beside that file, so that `prune` deletes both. */
export const besideIndexPath = (file: string) => file + indexSuffix;

/** No index may outlive its source. Deletes those of all but these sessions and handoffs, and what a killed writer left. */
export function sweepIndexFolder(project: Project, ids: ReadonlySet<string>): void {
	for (const name of listFolder(indexFolder(project))) {
		const isWanted = ids.has(name.slice(0, name.indexOf('.')));
		if (isWanted && name.endsWith(indexSuffix)) continue;
		const path = join(indexFolder(project), name);
		const isBeingWritten = isWanted && isWithin(hour, Math.floor(tryStat(path)?.mtimeMs ?? 0), Date.now());
		if (!isBeingWritten) attempt(() => remove(path));
	}
}

export function removeIndexesBeside(copy: string): void {
	for (const folder of [dirname(copy), join(dirname(copy), 'earlier')]) {
		const names = listFolder(folder).filter(name => name.includes(indexSuffix));
		for (const name of names) attempt(() => remove(join(folder, name)));
	}
}
