// The parts of every schema for what a far machine sends. Each is bounded, and safe to show once it is checked.
import * as z from 'zod/mini';
import {printable, printableInColour} from '../../../text/printable.js';
import {minute} from '../../../text/time.js';
import {addressHint} from '../hints.js';

/** The machine whose answer is checked, and how far its clock is ahead of this one. */
export type Sender = {name: string; skew: number};

/** zod hands no context to a transform. A check never waits, so it can be kept here. */
let sender: Sender = {name: '', skew: 0};

export function checkFar<Value>(schema: z.ZodMiniType<Value>, value: unknown, from: Sender) {
	sender = from;
	return schema.safeParse(value);
}

const longestLine = 8000;

const clip = (value: string, longest: number) => (value.length > longest ? `${value.slice(0, longest)}…` : value);

const changed = (change: (value: string) => string) => z.pipe(z.string(), z.transform(change));

/** A name, a path or a sentence. One that is too long is cut, so that it cannot cost the whole answer. */
export const line = changed(value => printable(clip(value, longestLine)));

/** All controls but tabs and the ends of lines. */
const controls = /(?![\t\n]|\r\n|\r$)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text of many lines, such as a document. */
export const text = changed(value => value.replace(controls, '�'));

/** A row of a session's screen, which keeps its colours. */
export const screenRow = changed(value => printableInColour(value.slice(0, longestLine)));

/** Text that is not made safe. Whoever asks for it must do that, or never show it. */
export const raw = (longest: number) => z.string().check(z.maxLength(longest));

/** As it was worded there, the command in a far hint would do something else on this machine. */
function placeHint(value: string): string {
	const namesOtherProgram = value.replace(/`forkline [^`]*`/g, '').includes('`');
	return namesOtherProgram ? `on ${sender.name}: ${value}` : addressHint(value, sender.name);
}

export const hint = z.pipe(line, z.transform(placeHint));

export {idSchema as id} from '../../../system/ids.js';

export const flag = z.boolean();
export const amount = z.number().check(z.minimum(0), z.maximum(Number.MAX_SAFE_INTEGER));

/** A far time, by this machine's clock. Zero stands for a time that is not known. */
export const time = z.pipe(
	z.number(),
	z.transform(at => (at <= 0 ? 0 : Math.min(Math.max(0, at - sender.skew), Date.now() + minute))),
);

/** The length is checked first, so that a huge list costs nothing. */
export const list = <Item extends z.ZodMiniType>(item: Item, most = 10_000) =>
	z.pipe(
		z.custom<z.input<Item>[]>(value => Array.isArray(value) && value.length <= most),
		z.array(item),
	);

export const table = <Value extends z.ZodMiniType>(key: z.ZodMiniType<string, string>, value: Value, most = 10_000) =>
	z.pipe(
		z.custom<unknown>(given => Object.keys(given ?? {}).length <= most),
		z.record(key, value) as z.ZodMiniType<Record<string, z.output<Value>>>,
	);

/** A field that may be null. A side that does not have the field yet sends none. */
export const orNull = <Value extends z.ZodMiniType>(value: Value) => z._default(z.nullable(value), null);

/** A list of which a newer side may have more kinds. Those are left out. */
export const knownOf = <const Word extends string>(words: readonly Word[]) =>
	z.pipe(
		list(z.string(), 100),
		z.transform(given => words.filter(word => given.includes(word))),
	);

/** In place of a schema, for an operation that no other machine may ask for, and whose result is never taken from one. */
export const localOnly = 'local only';

/** Every field at every depth, optional or not. */
type Whole<Value> = Value extends object ? {-readonly [Key in keyof Value]-?: Whole<Value[Key]>} : Value;

/** A schema must give only what the type allows, and know each of the type's fields and values. */
export type SchemaFor<Value, Schema> =
	Schema extends z.ZodMiniType<infer Given>
		? [Whole<Value>] extends [Whole<Given>]
			? z.ZodMiniType<Value>
			: {lacksSomeOf: Value}
		: typeof localOnly;

type Table = Record<string, {run(...args: never[]): Promise<unknown>}>;

/** The schemas of a table of operations. One that is missing or does not fit its result is a compile error. */
export const resultsOf =
	<Operations extends Table>() =>
	<const Schemas extends Record<keyof Operations, unknown>>(
		schemas: Schemas & {
			[Name in keyof Operations]: SchemaFor<Awaited<ReturnType<Operations[Name]['run']>>, Schemas[Name]>;
		},
	): Schemas =>
		schemas;

/** The same for one type. */
export const schemaOf =
	<Value>() =>
	<Schema extends z.ZodMiniType>(schema: Schema & SchemaFor<Value, Schema>): Schema =>
		schema;
