// A parcel on disk, and its pieces. It lies in the staging folder, where what is left behind is removed after a day.
import {createHash} from 'node:crypto';
import {appendFileSync, closeSync, constants, fdatasyncSync, openSync, renameSync, writeSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {errorCode} from '../../errors.js';
import type {Project} from '../../store/project.js';
import {listFolder, makeFolder, readRange, remove, tryStat} from '../../system/files.js';
import {badParcel, checkFiles, largestParcel, type Manifest, measureParcel, pieceSize} from './manifest.js';

/** Its name has its sum, so a second try goes on from where the first was cut, if it sends the same bytes. */
export type ParcelName = {handoff: string; sum: string};

export type FileToSend = {name: string; path: string};

const stagingFolder = (project: Project) => join(project.store, 'staging');
const parcelPath = (project: Project, {handoff, sum}: ParcelName) => join(stagingFolder(project), `${handoff}.${sum}`);

export function removeParcels(project: Project, handoff: string, keptSum = ''): void {
	for (const name of listFolder(stagingFolder(project))) {
		if (name.startsWith(`${handoff}.`) && name !== `${handoff}.${keptSum}`) remove(join(stagingFolder(project), name));
	}
}

export function* readPieces(path: string, start = 0, end = tryStat(path)?.size ?? 0): Generator<Buffer> {
	for (let at = start; at < end; at += pieceSize) yield readRange(path, at, Math.min(end, at + pieceSize));
}

export function sumFile(path: string, start = 0): string {
	const hash = createHash('sha256');
	for (const piece of readPieces(path, start)) hash.update(piece);
	return hash.digest('hex');
}

/** Writes the files one after another at `joined`. */
export function joinFiles(toSend: FileToSend[], joined: string): Pick<Manifest, 'sum' | 'files'> {
	const measured = toSend.map(file => ({...file, size: tryStat(file.path)?.size ?? 0}));
	const files = measured.map(({name, size}) => ({name, size}));
	checkFiles(files);
	for (const {path, size} of measured) {
		for (const piece of readPieces(path, 0, size)) appendFileSync(joined, piece, {mode: 0o600});
	}
	return {sum: sumFile(joined), files};
}

/** Joins the files in `folder`, and moves the result to its place. */
export function writeParcel(project: Project, handoff: string, toSend: FileToSend[], folder: string) {
	const joined = join(folder, 'parcel');
	const {sum, files} = joinFiles(toSend, joined);
	removeParcels(project, handoff, sum);
	renameSync(joined, parcelPath(project, {handoff, sum}));
	return {sum, files};
}

export function readPiece(project: Project, parcel: ParcelName, offset: number): string {
	return readRange(parcelPath(project, parcel), offset, offset + pieceSize).toString('base64');
}

/** Makes room for a parcel, and returns how many of its bytes are here already. */
export function expectParcel(project: Project, handoff: string, {sum, files}: Manifest): number {
	checkFiles(files);
	removeParcels(project, handoff, sum);
	const path = parcelPath(project, {handoff, sum});
	makeFolder(dirname(path));
	appendFileSync(path, '', {mode: 0o600});
	return tryStat(path)?.size ?? 0;
}

/** A piece is written at its own place, so one that comes twice does no harm. */
export function writePiece(project: Project, parcel: ParcelName, offset: number, data: string): void {
	const path = parcelPath(project, parcel);
	const piece = Buffer.from(data, 'base64');
	const isNext = offset <= (tryStat(path)?.size ?? -1);
	if (!isNext || offset + piece.length > largestParcel) throw badParcel('a piece is out of its place');
	const file = openSync(path, constants.O_WRONLY);
	try {
		for (let done = 0; done < piece.length; ) done += writeSync(file, piece, done, piece.length - done, offset + done);
	} finally {
		closeSync(file);
	}
}

function writeDurably(path: string, pieces: Iterable<Buffer>): void {
	makeFolder(dirname(path));
	const file = openSync(path, 'wx', 0o600);
	try {
		for (const piece of pieces) appendFileSync(file, piece);
		fdatasyncSync(file);
	} finally {
		closeSync(file);
	}
}

/** Writes the files that were joined, from an offset on, in a new folder. */
export function splitFiles(path: string, offset: number, {sum, files}: Manifest, folder: string): void {
	checkFiles(files);
	if (tryStat(path)?.size !== offset + measureParcel(files) || sumFile(path, offset) !== sum)
		throw badParcel('it does not have the size and the sum that its sender gave');
	let start = offset;
	for (const {name, size} of files) {
		writeDurably(join(folder, name), readPieces(path, start, start + size));
		start += size;
	}
}

/** A parcel that does not have its sum is thrown away. */
export function splitParcel(project: Project, handoff: string, manifest: Manifest, folder: string): void {
	const path = parcelPath(project, {handoff, sum: manifest.sum});
	try {
		splitFiles(path, 0, manifest, folder);
	} catch (error) {
		if (errorCode(error) === 'bad-parcel') remove(path);
		throw error;
	}
}
