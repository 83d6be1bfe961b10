import {basename} from 'node:path';
import {findWant} from '../../model/sessions/attention.js';
import {printable} from '../../text/printable.js';
import {age} from '../../text/time.js';
import {fit, textWidth, truncate} from '../../text/width.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {contextUse} from '../../wording/states.js';
import {type Row, sessionName} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {describeLastKnown, describeMessage, nameEnd, nameUnlistedSource} from './machine-words.js';
import {describeState, listMishaps, offerFork} from './session-words.js';
import {marks, type Span} from './theme.js';

type Column = Span & {width: number};

/** `saying` takes the room that the name and the columns leave. */
type Cells = {
	mark: Span;
	name: string;
	word?: Column;
	saying?: Span;
	columns: Column[];
	since?: number;
	faint?: boolean;
};

const wordWidth = 9;

const wordColumn = (text: string, {tone}: Span): Column => ({text, tone, width: wordWidth});

const factColumn = (holds: boolean, label: string): Column => ({
	text: `${holds ? '✓' : '✗'} ${label}`,
	tone: holds ? 'good' : 'faint',
	width: label.length + 2,
});

function handoffCells(handoff: HandoffView, {view}: ScreenState, width: number): Cells {
	const mark = handoff.failure ? marks.failed : marks[handoff.state];
	const cells = {mark, name: handoff.task, since: handoff.createdAt, faint: handoff.archived};
	if (view === 'sessions') {
		const outcome = handoff.failure ? `failed: ${handoff.failure}` : handoff.state;
		const kind = `${handoff.note ? 'note' : 'handoff'}${handoff.sentTo ? ` to ${nameEnd(handoff.sentTo)}` : ''}`;
		const text = handoff.scribe ? 'scribe writing' : (handoff.carrying ?? `${kind} ${outcome}`);
		return {...cells, saying: {text, tone: mark.tone}, columns: []};
	}
	const facts = [factColumn(handoff.documentExists, 'document'), factColumn(handoff.firstLineDelivered, 'first line')];
	return {
		...cells,
		word: wordColumn(handoff.archived ? 'archived' : handoff.state, mark),
		columns: width >= 50 ? facts : [],
	};
}

function describeActivity(session: SessionView, row: Row, state: ScreenState): Span {
	const offer = offerFork(session, state);
	if (offer) return {text: `Usage limit: ${offer}`, tone: 'attention'};
	const mishaps = listMishaps(row);
	if (mishaps.length > 0) return {text: mishaps.join(' · '), tone: 'bad'};
	const error = session.error?.replace(/^API Error: (\d+ )?/, '');
	const text = error ?? session.activity ?? session.waitingFor ?? session.failure ?? session.opening ?? '';
	const source = nameUnlistedSource(session, state.overview);
	return {
		text: [source && `from ${source}`, text].filter(Boolean).join(' · '),
		tone: findWant(session) || session.status === 'working' ? 'plain' : 'faint',
	};
}

/** Columns go from the right as the room shrinks. */
function sessionCells(session: SessionView, row: Row, state: ScreenState, width: number): Cells {
	const {showAll, overview} = state;
	const {mark, word} = describeState(session);
	const open = row.handoff?.archived ? undefined : row.handoff;
	const branch = overview.folders[session.cwd]?.branch ?? '';
	const columns: [fromWidth: number, Column][] = [
		[60, {text: contextUse(session).padStart(4), tone: 'faint', width: 4}],
		[100, {text: open?.state ?? session.source?.via ?? '', tone: open ? marks[open.state].tone : 'faint', width: 8}],
		[110, {text: branch, tone: 'faint', width: 14}],
	];
	const hiddenName = showAll ? `${session.name} (hidden)` : '(hidden)';
	return {
		mark,
		name: session.hidden ? hiddenName : session.name,
		word: wordColumn(word, mark),
		saying: width >= 44 ? describeActivity(session, row, state) : undefined,
		columns: columns.filter(([fromWidth]) => width >= fromWidth).map(([, column]) => column),
		since: session.changedAt,
		faint: (session.status === 'ended' && !findWant(session)) || row.fit === 0,
	};
}

function rowCells(row: Row, state: ScreenState, width: number): Cells {
	const {session, handoff, message, project} = row;
	if (session) return sessionCells(session, row, state, width);
	if (handoff) return handoffCells(handoff, state, width);
	if (!message) return {mark: {text: '▸', tone: 'accent'}, name: basename(project?.root ?? ''), columns: []};
	const {mark, word} = describeMessage(message);
	return {
		mark,
		name: message.text,
		word: wordColumn(word, mark),
		columns: width >= 50 ? [{text: `to ${sessionName(state.overview, message.to)}`, width: 15}] : [],
		since: message.queuedAt,
	};
}

/** The row keeps its last known word, and loses the glyph and the colours of a state that is known to hold. */
function markLastKnown(cells: Cells, lastKnown: string | undefined): Cells {
	if (lastKnown === undefined) return cells;
	const said: Span = {text: lastKnown, tone: 'faint'};
	return {
		...cells,
		mark: {text: '?', tone: 'faint'},
		word: cells.word && {...cells.word, tone: 'faint'},
		saying: cells.saying && said,
		columns: cells.saying || cells.columns.length === 0 ? cells.columns : [{...said, width: lastKnown.length}],
		faint: true,
	};
}

/** `↰3` stands for three ended sessions before it, and `+2` for two folded forks. */
const describeFolds = ({earlier, folded}: Row) =>
	(earlier ? ` ↰${earlier.length}` : '') + (folded > 0 ? ` +${folded}` : '');

const nameWidths = new WeakMap<Row[], {all: number; live: number}>();

function measureName(row: Row): number {
	const name = row.session?.name ?? row.handoff?.task ?? '';
	return textWidth(`${row.prefix}${name.slice(0, 100)}${row.session?.hidden ? ' (hidden)' : ''}${describeFolds(row)}`);
}

/** The names of a tree share one column. Beside live ones, ended sessions widen it only a little, and those far down the list not at all. */
function chooseNameWidth(rows: Row[], width: number): number {
	const findWidest = (some: Row[]) => Math.max(10, ...some.map(measureName));
	const first = rows.slice(0, 60);
	const live = first.filter(({session}) => session?.status !== 'ended');
	const widest = nameWidths.get(rows) ?? {all: findWidest(first), live: findWidest(live.length > 0 ? live : first)};
	nameWidths.set(rows, widest);
	return Math.floor(Math.min(widest.all, Math.max(widest.live, width * 0.3), width * 0.4));
}

type Look = {width: number; selected: boolean; marked: boolean};

/** The cursor, the glyph and the age. */
const marginWidth = 8;

/** One row of a list, exactly `width` wide. */
export function rowSpans(row: Row, state: ScreenState, {width, selected, marked}: Look): Span[] {
	const {mark, name, word, saying, columns, since, faint} = markLastKnown(
		rowCells(row, state, width),
		describeLastKnown(row, state.now),
	);
	const fixed = [word ?? [], columns].flat().reduce((sum, column) => sum + column.width + 1, marginWidth);
	const room = Math.max(1, width - fixed);
	const nameRoom = saying ? Math.min(chooseNameWidth(state.rows, width - marginWidth), room - 2) : room;
	const middle = [word ?? [], saying ? {...saying, width: room - nameRoom - 1} : [], columns].flat();
	const prefix = row.prefix.slice(Math.max(0, row.prefix.length - Math.floor(nameRoom / 2)));
	const nameWidth = nameRoom - textWidth(prefix);
	const folds = describeFolds(row);
	const usualTone = faint ? 'faint' : 'plain';
	return [
		{text: (selected ? '❯' : ' ') + (marked ? '*' : ' '), tone: 'strong'},
		{text: prefix, tone: 'faint'},
		{...mark, text: `${mark.text} `},
		{
			text: fit(truncate(printable(name.slice(0, 400)), nameWidth - folds.length) + folds, nameWidth),
			tone: selected ? 'strong' : usualTone,
		},
		...middle.map(column => ({text: ` ${fit(printable(column.text.slice(0, 400)), column.width)}`, tone: column.tone})),
		{text: fit((since === undefined ? '' : age(since, state.now)).padStart(4), 4), tone: 'faint'},
	];
}
