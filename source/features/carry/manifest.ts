// A parcel is the files of a handoff, one after another. Its manifest says what they are, and is checked as data from elsewhere.

import * as z from 'zod/mini';
import {largestDocument} from '../../documents/parse/read.js';
import {ForklineError} from '../../errors.js';
import {
	boundedList,
	boundedText,
	objectIdSchema,
	originSchema,
	pastSchema,
	sumSchema,
} from '../../model/handoffs/remote.js';
import {idSchema} from '../../system/ids.js';
import {slug} from '../../text/slug.js';

const mebibyte = 1024 * 1024;

export const largestParcel = 1024 * mebibyte;
export const pieceSize = mebibyte / 2;
const mostFiles = 5000;

/** A piece of a parcel, in base64. */
export const pieceSchema = boundedText(Math.ceil(pieceSize / 3) * 4);

export const documentName = 'HANDOFF.md';
export const packName = 'work.pack';

/** The only names that a parcel's files may have, each with its limit. */
const kinds = [
	{name: /^HANDOFF\.md$/, largest: largestDocument},
	{name: /^handoff\.json$/, largest: 64 * mebibyte},
	{name: /^(words|conversation|earlier\/[0-9a-f]{16})\.md$/, largest: 256 * mebibyte},
	{name: /^evidence\/[0-9a-f]{16}\.txt$/, largest: 8 * mebibyte},
	{name: /^work\.pack$/, largest: largestParcel},
];

const findKind = (name: string) => kinds.find(kind => kind.name.test(name));

const taskSchema = boundedText(200).check(z.refine(task => task !== '' && slug(task) === task));

/** What both machines record of a handoff before it has a document. */
export const outlineSchema = z.object({
	task: taskSchema,
	title: z.optional(boundedText(1000)),
	goal: z.optional(boundedText(20_000)),
	/** The receiver's name, where that is not the task. */
	name: z.optional(boundedText(400)),
	source: originSchema.shape.source,
});

const fileSchema = z.object({
	name: z.string().check(z.refine(name => findKind(name) !== undefined)),
	size: z.int().check(z.nonnegative()),
});

export const manifestSchema = z.object({
	v: z.literal(1),
	sum: sumSchema,
	files: boundedList(fileSchema, mostFiles),
	outline: outlineSchema,
	generation: z.int().check(z.gte(1), z.lte(1_000_000)),
	past: pastSchema,
});

export type Outline = z.infer<typeof outlineSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

export const measureParcel = (files: readonly {size: number}[]) => files.reduce((sum, {size}) => sum + size, 0);

export const inMebibytes = (bytes: number) => Math.ceil(bytes / mebibyte);

export const tooLarge = (what: string, size: number, largest: number) =>
	new ForklineError(
		'too-large',
		`${what} is ${inMebibytes(size)} MiB, and at most ${inMebibytes(largest)} MiB can be carried`,
		'if code makes it so large, push that and fetch it on the other machine; have git ignore what is no part of the work',
	);

export const badParcel = (cause: string) =>
	new ForklineError('bad-parcel', `what was sent is refused: ${cause}`, 'try again; if it fails again, report this');

/** Both sides ask this before a byte is sent. */
export function checkFiles(files: Manifest['files']): void {
	for (const {name, size} of files) {
		const largest = findKind(name)?.largest ?? 0;
		if (size > largest) throw tooLarge(name, size, largest);
	}
	if (measureParcel(files) > largestParcel) throw tooLarge('the handoff', measureParcel(files), largestParcel);
	if (files.length > mostFiles) throw badParcel(`it has more than ${mostFiles} files`);
	if (new Set(files.map(({name}) => name)).size < files.length) throw badParcel('it names a file twice');
	if (!files.some(({name, size}) => name === documentName && size > 0)) throw badParcel('it has no document');
}

export const commitsSchema = boundedList(objectIdSchema, 1000);
export const pieceInput = z.object({handoff: idSchema, sum: sumSchema, offset: z.int().check(z.nonnegative())});
