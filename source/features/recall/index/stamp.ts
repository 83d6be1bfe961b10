// Tells whether a source is as its index saw it, has only grown, or is another file.
import type {Stats} from 'node:fs';
import {listEnvValues} from '../../../documents/secrets/env-values.js';
import {readRange} from '../../../system/files.js';
import {checksum, type Stamp} from './format.js';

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
