// Tells whether a source is as its index saw it, has only grown, or is another file.
import type {Stats} from 'node:fs';
import {readRange} from '../../../system/files.js';
import {checksum, type Stamp} from './format.js';

const endLength = 4096;

function sumEnds(path: string, size: number): number {
	const length = Math.min(size, endLength);
	return checksum(Buffer.concat([readRange(path, 0, length), readRange(path, size - length, size)]));
}

export function takeStamp(path: string, {ino, size, ctimeMs}: Stats): Stamp {
	return {path, inode: ino, size, changed: ctimeMs, ends: sumEnds(path, size)};
}

const isSameFile = (stamp: Stamp, path: string, stat: Stats) => stamp.path === path && stamp.inode === stat.ino;

export const isUnchanged = (stamp: Stamp, path: string, stat: Stats) =>
	isSameFile(stamp, path, stat) && stamp.size === stat.size && stamp.changed === stat.ctimeMs;

export const hasOnlyGrown = (stamp: Stamp, path: string, stat: Stats) =>
	isSameFile(stamp, path, stat) && stamp.size < stat.size && sumEnds(path, stamp.size) === stamp.ends;
