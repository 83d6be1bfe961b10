import {closeSync, fdatasyncSync, fstatSync, openSync, readSync, writeSync} from 'node:fs';
import * as z from 'zod/mini';
import {attempt} from '../system/files.js';
import {storeFormat} from './project.js';

const envelopeSchema = z.object({v: z.number(), at: z.number(), type: z.string()});
export type Envelope = z.infer<typeof envelopeSchema>;

/** This record says that earlier lines have changed, so that a reader who has folded them starts anew. */
export const rewrittenType = 'log.rewritten';

const isEnvelope = (value: unknown): value is Envelope => envelopeSchema.safeParse(value).success;

function parse(text: string): Envelope | undefined {
	const value: unknown = attempt(() => JSON.parse(text));
	return isEnvelope(value) ? value : undefined;
}

/**
 * The records on one line, and whether it held anything else. A writer that was cut off leaves no line break, so
 * the next record may share its line. `{"v":` starts every record and cannot occur inside a JSON string.
 */
export function parseLogLine(line: string): {records: Envelope[]; damaged: boolean} {
	if (line.trim() === '') return {records: [], damaged: false};
	const whole = parse(line.trim());
	if (whole) return {records: [whole], damaged: false};
	return {records: line.split(/(?=\{"v":)/).flatMap(piece => parse(piece) ?? []), damaged: true};
}

function endsMidLine(file: number): boolean {
	const {size} = fstatSync(file);
	const last = Buffer.alloc(1);
	return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== 0x0a;
}

/** Appends with one `write`, and returns once the disk has it. */
export function appendRecords(path: string, records: readonly object[]): void {
	const lines = records.map(record => `${JSON.stringify({v: storeFormat, at: Date.now(), ...record})}\n`).join('');
	const file = openSync(path, 'a+', 0o600);
	try {
		const bytes = Buffer.from(endsMidLine(file) ? `\n${lines}` : lines);
		if (writeSync(file, bytes) < bytes.length) throw Object.assign(new Error('short write'), {code: 'ENOSPC', path});
		fdatasyncSync(file);
	} finally {
		closeSync(file);
	}
}
