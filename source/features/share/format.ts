// A shared handoff is a parcel behind a header, as one file. On a remote it has a card, which is all that a list needs.
import {appendFileSync} from 'node:fs';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {boundedList, boundedText, sumSchema} from '../../model/handoffs/remote.js';
import {attempt, parseJson, readRange, tryStat, writeWhole} from '../../system/files.js';
import {idSchema} from '../../system/ids.js';
import {printable} from '../../text/printable.js';
import {commitsSchema, manifestSchema, outlineSchema} from '../carry/manifest.js';
import {readPieces} from '../carry/parcel.js';

const version = 1;

/** In bytes. GitHub takes no file of over 100 MiB. */
export const largestShare = 100_000_000;

export const allRefs = 'refs/forkline/';
export const parcelRef = (id: string) => `${allRefs}handoffs/${id}`;
export const cardRef = (id: string) => `${allRefs}cards/${id}`;
export const receiptRef = (id: string, taker = '') => `${allRefs}receipts/${id}/${taker}`;

/** A card is the message of a commit, whose author is the sender. `size` and `sum` are the file's, so a signature covers that too. */
export const cardSchema = z.object({
	v: z.literal(version),
	id: idSchema,
	task: outlineSchema.shape.task,
	goal: z.optional(boundedText(1000)),
	replaces: boundedList(idSchema, 1000),
	size: z.int().check(z.positive()),
	sum: sumSchema,
});

const personSchema = z.object({name: boundedText(1000), email: boundedText(1000)});

/** `bases` are the commits that the receiver must have. */
const headerSchema = z.object({
	id: idSchema,
	sender: personSchema,
	at: z.number(),
	bases: commitsSchema,
	manifest: manifestSchema,
});

export type Card = z.infer<typeof cardSchema>;
export type Header = z.infer<typeof headerSchema>;

export const writeCard = (card: Omit<Card, 'v'>) => `${JSON.stringify({v: version, ...card})}\n`;
export const receiptText = `${JSON.stringify({v: version})}\n`;

export function parseCard(message: string): Card | 'newer' | 'damaged' {
	const isNewer = (parseJson(message, z.object({v: z.number()}))?.v ?? 0) > version;
	return isNewer ? 'newer' : (parseJson(message, cardSchema) ?? 'damaged');
}

/** A name from elsewhere, fit to be shown and stored. */
export const cleanName = (name: string) => printable(name.slice(0, 100)).trim() || 'someone with no name';

export const fromNewer = () =>
	new ForklineError('newer-format', 'it was shared by a newer Forkline', 'upgrade Forkline; nothing was changed');

export const damaged = (cause: string) =>
	new ForklineError(
		'bad-parcel',
		`the shared handoff is damaged: ${cause}`,
		'ask its sender to share it again; nothing was changed',
	);

export function refuseOversized(size: number, next: string): void {
	if (size <= largestShare) return;
	throw new ForklineError(
		'too-large',
		`the handoff takes ${Math.ceil(size / 1e6)} MB, and a shared one at most ${largestShare / 1e6} MB`,
		next,
	);
}

/** The first line has the format's version, and the bytes of the header that follows it. */
const firstLine = /^forkline-handoff (\d+)(?: (\d{1,9})\n)?/;

const readFirstLine = (path: string) =>
	tryStat(path)?.isFile() ? firstLine.exec(attempt(() => readRange(path, 0, 64).toString('latin1')) ?? '') : null;

export const isSharedFile = (path: string) => readFirstLine(path) !== null;

export function writeSharedFile(path: string, header: Header, parcel: string): void {
	const json = `${JSON.stringify(header)}\n`;
	writeWhole(path, `forkline-handoff ${version} ${Buffer.byteLength(json)}\n${json}`);
	for (const piece of readPieces(parcel)) appendFileSync(path, piece);
}

/** `start` is where the parcel begins. */
export function readHeader(path: string): Header & {start: number} {
	const [line = '', found, length] = readFirstLine(path) ?? [];
	if (Number(found) > version) throw fromNewer();
	refuseOversized(tryStat(path)?.size ?? 0, 'ask its sender for a smaller one');
	const start = line.length + Number(length);
	const isWhole = Number(found) === version && start <= (tryStat(path)?.size ?? 0);
	const header = isWhole && parseJson(readRange(path, line.length, start).toString(), headerSchema);
	if (!header) throw damaged('its header cannot be read');
	return {...header, start};
}
