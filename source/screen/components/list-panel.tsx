import {basename} from 'node:path';
import {memo} from 'react';
import {stateWord} from '../../features/handoffs/keys.js';
import {describeOfferState} from '../../features/share/text.js';
import {findWant} from '../../model/sessions/attention.js';
import {statusWords} from '../../model/sessions/status.js';
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {age} from '../../text/time.js';
import {fit, textWidth, truncate} from '../../text/width.js';
import {contextUse, describeSharing} from '../../tracker/view-words.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import {type Row, sessionName, type View} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {Line, Lines, Panel} from './panel.js';
import {
	describeLastKnown,
	describeMessage,
	describeProject,
	describeQueue,
	describeState,
	listProblems,
	nameEnd,
	nameUnlistedSource,
	offerFork,
	warnOfFilling,
} from './row-words.js';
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
	if (view !== 'handoffs') {
		const outcome = handoff.failure ? `failed: ${handoff.failure}` : (describeSharing(handoff) ?? stateWord(handoff));
		const kind = `${handoff.note ? 'note' : 'handoff'}${handoff.sentTo ? ` to ${nameEnd(handoff.sentTo)}` : ''}`;
		const text = handoff.scribe ? 'writing handoff' : (handoff.carrying ?? `${kind} ${outcome}`);
		return {...cells, saying: {text, tone: mark.tone}, columns: []};
	}
	const facts = [factColumn(handoff.documentExists, 'document'), factColumn(handoff.firstLineDelivered, 'first line')];
	return {
		...cells,
		word: wordColumn(handoff.archived ? 'archived' : stateWord(handoff), mark),
		columns: width >= 50 ? facts : [],
	};
}

function describeActivity(session: SessionView, row: Row, state: ScreenState): Span {
	const offer = offerFork(session, state);
	if (offer)
		return {text: session.resets ? `Resets ${session.resets}: ${offer}` : `Usage limit: ${offer}`, tone: 'attention'};
	const problems = listProblems(row);
	if (problems.length > 0) return {text: problems.join(' · '), tone: 'bad'};
	const error = session.error?.replace(/^API Error: (\d+ )?/, '');
	const text = error ?? session.activity ?? session.waitingFor ?? session.failure ?? session.opening ?? '';
	const warning = !error && session.status === 'idle' && warnOfFilling(session, state);
	if (warning) return {text: [warning, text].filter(Boolean).join(' · '), tone: 'attention'};
	const source = nameUnlistedSource(session, state.overview);
	return {
		text: [describeQueue(row), source && `from ${source}`, text].filter(Boolean).join(' · '),
		tone: findWant(session) || session.status === 'working' ? 'plain' : 'faint',
	};
}

/** Columns go from the right as the room shrinks. */
function sessionCells(session: SessionView, row: Row, state: ScreenState, width: number): Cells {
	const {showAll, overview} = state;
	const {mark, word} = describeState(session);
	const open = row.handoff?.archived ? undefined : row.handoff;
	const origin: Span = open
		? {text: stateWord(open), tone: marks[open.state].tone}
		: {text: session.source?.via ?? '', tone: 'faint'};
	const branch = session.branch ?? overview.folders[session.cwd]?.branch ?? '';
	const gauge =
		(session.compactions ? `↻${session.compactions} ` : '') + contextUse(session).padStart(session.compactions ? 0 : 4);
	const columns: [fromWidth: number, Column][] = [
		[60, {text: gauge, tone: warnOfFilling(session, state) ? 'attention' : 'faint', width: gauge.length}],
		[100, {...origin, width: wordWidth}],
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
	const {session, handoff, message, project, summary, offer} = row;
	if (offer) {
		const text = [`from ${offer.sender}`, describeOfferState(offer), offer.goal].filter(Boolean).join(' · ');
		const mark = offer.fault ? marks.failed : marks.ready;
		return {mark, name: offer.task, saying: {text}, columns: [], since: offer.sharedAt};
	}
	if (session) return sessionCells(session, row, state, width);
	if (handoff) return handoffCells(handoff, state, width);
	if (!message) {
		const {sessions = []} = summary ?? {};
		const open = summary && describeProject(summary);
		const saying: Span = open ? {text: open} : {text: count(sessions.length, 'session'), tone: 'faint'};
		const since = sessions.reduce((last, {changedAt}) => Math.max(last, changedAt), 0) || undefined;
		return {mark: {text: '▸', tone: 'accent'}, name: basename(project?.root ?? ''), saying, columns: [], since};
	}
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
	const name = row.session?.name ?? (row.handoff ?? row.offer)?.task ?? basename(row.project?.root ?? '');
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
function rowSpans(row: Row, state: ScreenState, {width, selected, marked}: Look): Span[] {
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

const titles: Record<View, string> = {
	sessions: 'Sessions',
	handoffs: 'Handoffs',
	messages: 'Messages',
	projects: 'Projects',
};

function listTitle({view, showAll, filter}: ScreenState): string {
	const listsSessions = view === 'sessions' || view === 'projects';
	const statusFilter = filter.status ? statusWords[filter.status] : filter.hideEnded && 'not ended';
	const parts = [
		showAll && view !== 'messages' && 'all',
		listsSessions && statusFilter,
		filter.text && `"${filter.text}"`,
	];
	return [titles[view], ...parts].filter(Boolean).join(', ');
}

function explainEmptyList(state: ScreenState): string[] {
	const key = (name: string) => keyFor(state, name);
	const {view, filter, overview} = state;
	if (filter.text || (filter.status && view === 'sessions'))
		return ['Nothing fits.', `Press ${key('clear')} to show everything.`];
	if (view === 'handoffs')
		return [
			'No handoffs.',
			`Press ${key('fork')} on a session to make one. Press ${key('showAll')} to see the archived.`,
		];
	if (view === 'projects') return [];
	if (view === 'messages') return ['No messages.', `Press ${key('message')} on a session to send it one line.`];
	if (view === 'sessions' && overview.sessions.length > 0)
		return [
			'Every session is hidden or left out.',
			`Press ${key('showAll')} for the hidden, or ${key('hideEnded')} for the ended.`,
		];
	return [
		'No sessions yet.',
		`Press ${key('new')} to start a session, and ${key('enter')} to attach to it.`,
		`When its conversation has grown long, press ${key('fork')} to fork it: a fresh session goes on from its handoff.`,
	];
}

type RowProps = {row: Row; state: ScreenState; width: number; selected: boolean; marked: boolean};

/** Rows are made anew when anything that they show changes, the time aside. */
const RowLine = memo(
	({row, state, ...look}: RowProps) => <Line spans={rowSpans(row, state, look)} />,
	(one, other) =>
		one.row === other.row &&
		one.width === other.width &&
		one.selected === other.selected &&
		one.marked === other.marked &&
		one.state.now === other.state.now,
);

type Props = {state: ScreenState; width: number; height: number};

export function ListPanel({state, width, height}: Props) {
	const {rows, index, starting} = state;
	if (rows.length === 0) {
		const lines = explainEmptyList(state).flatMap(sentence => ['', ...wrap(sentence, width - 4)]);
		return (
			<Panel title={listTitle(state)} width={width} height={height}>
				<Lines lines={lines.map(text => [{text}])} />
			</Panel>
		);
	}
	// A dialog or a long notice may have taken some of the list's room.
	const top = Math.max(state.top, index - height + 1);
	return (
		<Panel
			title={listTitle(state)}
			note={rows.length > height ? `${index + 1}/${rows.length}` : ''}
			width={width}
			height={height}
			padded={false}
		>
			{rows.slice(top, top + height).map(row => (
				<RowLine
					key={row.id}
					row={row}
					state={state}
					width={width - 3}
					selected={row === rows[index]}
					marked={Boolean(starting?.marked?.includes(row.id))}
				/>
			))}
		</Panel>
	);
}
