import {
	closeSync,
	fdatasyncSync,
	mkdirSync,
	openSync,
	readdirSync,
	readFileSync,
	readSync,
	renameSync,
	rmSync,
	type Stats,
	statSync,
	writeFileSync,
} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import type * as z from 'zod/mini';

/** Makes a folder and its parents. Node's `recursive` would report a read-only or full disk as a missing path. */
export function makeFolder(path: string, mode = 0o700): void {
	if (tryStat(path)?.isDirectory()) return;
	if (dirname(path) !== path) makeFolder(dirname(path), mode);
	try {
		mkdirSync(path, {mode});
	} catch (error) {
		// Another process may have made it in the meantime.
		if (!tryStat(path)?.isDirectory()) throw error;
	}
}

/** Writes by rename, so that a reader sees the old file or the new one and never a part. */
function replaceFile(path: string, fill: (file: number) => void, durable: boolean): void {
	makeFolder(dirname(path));
	const temporary = join(dirname(path), `.${basename(path)}.${Math.random().toString(36).slice(2)}.tmp`);
	try {
		const file = openSync(temporary, 'wx', 0o600);
		try {
			fill(file);
			if (durable) fdatasyncSync(file);
		} finally {
			closeSync(file);
		}
		renameSync(temporary, path);
	} catch (error) {
		rmSync(temporary, {force: true});
		throw error;
	}
}

export function writeWhole(path: string, content: string | Uint8Array, {durable = false} = {}): void {
	replaceFile(path, file => writeFileSync(file, content), durable);
}

const copyStep = 1024 * 1024;

/** Copies a file of any size, by rename, and returns once the disk has it. */
export function copyWhole(from: string, to: string): void {
	const {size} = statSync(from);
	replaceFile(
		to,
		file => {
			for (let start = 0; start < size; start += copyStep)
				writeFileSync(file, readRange(from, start, Math.min(size, start + copyStep)));
		},
		true,
	);
}

/** Runs a step whose failure must not stop its caller, such as saving a cache on a full disk. */
export function attempt<T>(step: () => T): T | undefined {
	try {
		return step();
	} catch {
		return undefined;
	}
}

export function parseJson<T>(text: string, schema: z.ZodMiniType<T>): T | undefined {
	return attempt(() => schema.safeParse(JSON.parse(text)).data);
}

export const readText = (path: string) => attempt(() => readFileSync(path, 'utf8'));

/** For disposable files: one that is missing or damaged reads as nothing. */
export function readJson<T>(path: string, schema: z.ZodMiniType<T>): T | undefined {
	const text = readText(path);
	return text === undefined ? undefined : parseJson(text, schema);
}

export const tryStat = (path: string): Stats | undefined => attempt(() => statSync(path, {throwIfNoEntry: false}));

export const listFolder = (folder: string) => attempt(() => readdirSync(folder)) ?? [];

export const remove = (path: string) => rmSync(path, {recursive: true, force: true});

export function readRange(path: string, start: number, end: number): Buffer {
	const buffer = Buffer.allocUnsafe(Math.max(0, end - start));
	const file = openSync(path, 'r');
	try {
		return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
	} finally {
		closeSync(file);
	}
}
