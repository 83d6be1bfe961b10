// An append-only log: how its records are declared, how they fold into a state, and the snapshots of that state.

import {type Stats, statSync} from 'node:fs';
import {type Draft, Immer} from 'immer';
import * as z from 'zod/mini';
import {build} from '../build.js';
import {attempt, readJson, readRange, remove, tryStat, writeWhole} from '../system/files.js';
import {appendRecords, parseLogLine, rewrittenType} from './log-lines.js';
import {refuseNewerFormat} from './project.js';

/** The fields of each type of record. They are functions because making every schema would slow each command and hook. */
type FactTable<Type extends string = string> = Readonly<Record<Type, () => z.core.$ZodShape>>;

/** Any one record of a table. */
export type FactOf<Table extends FactTable> = {
	[Type in keyof Table & string]: z.infer<z.ZodMiniObject<{type: z.ZodMiniLiteral<Type>} & ReturnType<Table[Type]>>>;
}[keyof Table & string];

/** The parser takes a record whose type is in the table, and gives nothing if its fields do not fit. */
function makeFactParser<Fact extends {type: string}>(table: FactTable<Fact['type']>) {
	const schemas = new Map<string, z.ZodMiniType>();
	return (record: {type: Fact['type']}): Fact | undefined => {
		const schema = schemas.get(record.type) ?? z.object({type: z.literal(record.type), ...table[record.type]()});
		schemas.set(record.type, schema);
		return schema.safeParse(record).data as Fact | undefined;
	};
}

type Reading<State> = {inode: number; offset: number; lines: number; damaged: number[]; state: State};

// The state was checked record by record when it was folded, by this same build.
const snapshotSchema = z.object({
	build: z.literal(build),
	tail: z.string(),
	reading: z.object({
		inode: z.number(),
		offset: z.number(),
		lines: z.number(),
		damaged: z.array(z.number()),
		state: z.looseObject({}),
	}),
});

/** `recent` is a small part of the whole, for a reader that cannot wait. */
type SnapshotKind = 'whole' | 'recent';

const snapshotPath = (log: string, kind: SnapshotKind) => `${log}.${kind}.snapshot`;

export function dropSnapshots(log: string): void {
	for (const kind of ['whole', 'recent'] as const) remove(snapshotPath(log, kind));
}

const readTail = (log: string, offset: number) => readRange(log, Math.max(0, offset - 128), offset).toString('base64');

/** A snapshot is a cache: it counts only for the build that made it, and while the log still ends as it did. */
function loadSnapshot<State>(log: string, kind: SnapshotKind): Reading<State> | undefined {
	const snapshot = readJson(snapshotPath(log, kind), snapshotSchema);
	if (!snapshot || snapshot.tail !== readTail(log, snapshot.reading.offset)) return undefined;
	return snapshot.reading as Reading<State>;
}

function saveSnapshot<State>(log: string, kind: SnapshotKind, reading: Reading<State>): void {
	attempt(() =>
		writeWhole(snapshotPath(log, kind), JSON.stringify({build, tail: readTail(log, reading.offset), reading})),
	);
}

export type Stamped<Fact> = Fact & {at: number};

/** The lines with a whole record of a known type that this release cannot read. Only an audit lists them. */
type Unread = {unread: number[]};

type Rules<Fact extends {type: string}, State> = {
	/** A record of another type or shape belongs to a later release: it is kept, and passed over. */
	facts: FactTable<Fact['type']>;
	empty: () => State;
	apply: (state: Draft<State>, fact: Stamped<Fact>) => void;
	/** The part of a state that `readRecent` starts from. */
	recent?: (state: State) => State;
	/** What holds of a state that was folded from the end of the log alone; nothing if that is too little. */
	ending?: (state: State) => State | undefined;
};

/** Folding this many lines takes longer than loading a snapshot of them. */
const linesPerSnapshot = 500;

// Freezing a large state would cost more than folding it, and its type is read-only.
const immer = new Immer({autoFreeze: false});

/**
 * An append-only JSON Lines file and the state folded from it. Each read folds only what is new, and returns a state
 * that no later read changes. The parts that no new record touched are shared with the state before.
 */
export function defineLog<Fact extends {type: string}, State>({
	facts: table,
	empty,
	apply,
	recent,
	ending,
}: Rules<Fact, State>) {
	const parseFact = makeFactParser<Fact>(table);
	const readings = new Map<string, Reading<State>>();
	const start = (inode: number): Reading<State> => ({inode, offset: 0, lines: 0, damaged: [], state: empty()});

	function foldLine(path: string, reading: Reading<Draft<State>> & Partial<Unread>, line: string): void {
		const {records, damaged} = parseLogLine(line);
		reading.lines++;
		for (const record of records) {
			refuseNewerFormat(path, record.v);
			if (!Object.hasOwn(table, record.type)) continue;
			const fact = parseFact(record);
			if (fact) apply(reading.state, Object.assign(fact, {at: record.at}));
			else reading.unread?.push(reading.lines);
		}
		if (damaged) reading.damaged.push(reading.lines);
	}

	/** Folds the log up to `size` into a reading, in place. */
	function foldInto(path: string, reading: Reading<Draft<State>>, size: number): void {
		const bytes = readRange(path, reading.offset, size);
		const end = bytes.lastIndexOf(0x0a) + 1;
		// Each line is decoded by itself, so that a long log's lines are never all in memory.
		for (let start = 0; start < end; ) {
			const stop = bytes.indexOf(0x0a, start);
			foldLine(path, reading, bytes.toString('utf8', start, stop));
			start = stop + 1;
		}
		reading.offset += end;
		// A last line with no break is still being written, unless it is whole: an editor may have dropped the break.
		const rest = bytes.toString('utf8', end);
		if (rest !== '' && !parseLogLine(rest).damaged) {
			foldLine(path, reading, rest);
			reading.lines--;
			reading.offset += bytes.length - end;
		}
	}

	/** Goes on with a reading that no caller has seen, so it need not be copied. */
	function advance(path: string, reading: Reading<State>, size: number): Reading<State> {
		if (size > reading.offset) foldInto(path, reading as Reading<Draft<State>>, size);
		return reading;
	}

	/** Whether a reading still holds, so that only what was appended since is left to fold. */
	const canGoOn = (path: string, {inode, offset}: Reading<State>, {ino, size}: Stats) =>
		inode === ino &&
		(offset === size || (offset < size && !readRange(path, offset, size).includes(`"type":"${rewrittenType}"`)));

	function read(path: string): Reading<State> {
		const stat = statSync(path, {throwIfNoEntry: false});
		if (!stat) return start(0);
		const shared = readings.get(path);
		const known = shared ?? loadSnapshot<State>(path, 'whole');
		const before = known && canGoOn(path, known, stat) ? known : start(stat.ino);
		if (before === shared && shared.offset === stat.size) return shared;
		const linesBefore = before.lines;
		const reading =
			before === shared
				? immer.produce(shared, (draft: Reading<Draft<State>>) => foldInto(path, draft, stat.size))
				: advance(path, before, stat.size);
		readings.set(path, reading);
		if (reading.lines - linesBefore < linesPerSnapshot) return reading;
		saveSnapshot(path, 'whole', reading);
		if (recent) saveSnapshot(path, 'recent', {...reading, state: recent(reading.state)});
		// The log may have been rewritten meanwhile, and no snapshot may keep what was erased.
		if (tryStat(path)?.size !== stat.size) dropSnapshots(path);
		return reading;
	}

	/** With no snapshot, as after an upgrade, ever longer ends of the log are folded until one holds enough. */
	function readEnd(path: string, size: number): Reading<State> | undefined {
		for (let span = 128 * 1024; ending && span < size / 2; span *= 4) {
			const reading = advance(path, {...start(0), offset: size - span}, size);
			const state = ending(reading.state);
			if (state) return {...reading, state};
		}
		return undefined;
	}

	/** The recent part of the state, brought up to date with the log. It takes the same time however long that is. */
	function readRecent(path: string): Reading<State> {
		const stat = statSync(path, {throwIfNoEntry: false});
		if (!stat) return start(0);
		const known = loadSnapshot<State>(path, 'recent');
		if (known && canGoOn(path, known, stat)) return advance(path, known, stat.size);
		return readEnd(path, stat.size) ?? read(path);
	}

	/** Reads every line anew, trusting no snapshot. */
	function audit(path: string): Reading<State> & Unread {
		const size = statSync(path, {throwIfNoEntry: false})?.size ?? 0;
		const reading: Reading<State> & Unread = {...start(0), unread: []};
		advance(path, reading, size);
		if (reading.offset < size) reading.damaged.push(reading.lines + 1);
		return reading;
	}

	const isFact = (record: {type: string}) => Object.hasOwn(table, record.type) && parseFact(record) !== undefined;
	const append = (path: string, facts: readonly Fact[]) => appendRecords(path, facts);
	return {read, readRecent, audit, append, isFact};
}
