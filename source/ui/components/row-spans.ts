import {basename} from 'node:path';
import {printable} from '../../text/printable.js';
import {age} from '../../text/time.js';
import {fit, textWidth, truncate} from '../../text/width.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {contextUse, statusWord} from '../../wording/states.js';
import {type Row, sessionName} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {marks, type Span} from './theme.js';

type Column = Span & {width: number};

/** The first of `columns` is the state's word. */
type Cells = {mark: Span; name: string; columns: Column[]; since?: number; faint?: boolean};

const wordColumn = (text: string, {tone}: Span, width = 9): Column => ({text, tone, width});

const factColumn = (holds: boolean, label: string): Column => ({
	text: `${holds ? '✓' : '✗'} ${label}`,
	tone: holds ? 'good' : 'faint',
	width: label.length + 2,
});

/** In a tree, what follows the name is as wide in every row. Columns go from the right as the room shrinks. */
function treeWidths(width: number): number[] {
	if (width >= 66) return [9, 4, 8, 16];
	if (width >= 47) return [9, 4, 8];
	return width >= 34 ? [9, 4] : [9];
}

const totalWidth = (widths: number[]) => widths.reduce((sum, each) => sum + each + 1, -1);

function handoffCells(handoff: HandoffView, {view}: ScreenState, width: number): Cells {
	const mark = handoff.failure ? marks.failed : marks[handoff.state];
	const cells = {mark, name: handoff.task, since: handoff.createdAt, faint: handoff.archived};
	const kind = handoff.note ? 'note' : 'handoff';
	const outcome = handoff.failure ? 'failed' : handoff.state;
	const inTree = handoff.scribe ? 'scribe writing' : `${kind} ${outcome}`;
	if (view === 'sessions') return {...cells, columns: [wordColumn(inTree, mark, totalWidth(treeWidths(width)))]};
	const facts = [factColumn(handoff.documentExists, 'document'), factColumn(handoff.firstLineDelivered, 'first line')];
	return {
		...cells,
		columns: [wordColumn(handoff.archived ? 'archived' : handoff.state, mark), ...(width >= 50 ? facts : [])],
	};
}

function sessionCells(session: SessionView, row: Row, {showAll, overview}: ScreenState, width: number): Cells {
	const {status, hidden, source} = session;
	const hiddenName = showAll ? `${session.name} (hidden)` : '(hidden)';
	const open = row.handoff?.archived ? undefined : row.handoff;
	const texts: Span[] = [
		{text: statusWord(session), tone: session.cutOff ? 'bad' : marks[status].tone},
		{text: contextUse(session).padStart(4), tone: 'faint'},
		open ? {text: open.state, tone: marks[open.state].tone} : {text: source?.via ?? '', tone: 'faint'},
		{text: overview.folders[session.cwd]?.branch ?? '', tone: 'faint'},
	];
	return {
		mark: marks[status],
		name: hidden ? hiddenName : session.name,
		columns: treeWidths(width).map((each, index) => ({text: '', ...texts[index], width: each})),
		since: session.changedAt,
		faint: status === 'ended' || row.fit === 0,
	};
}

function rowCells(row: Row, state: ScreenState, width: number): Cells {
	const {session, handoff, message, project} = row;
	if (session) return sessionCells(session, row, state, width);
	if (handoff) return handoffCells(handoff, state, width);
	if (!message) return {mark: {text: '▸', tone: 'accent'}, name: basename(project?.root ?? ''), columns: []};
	const to = width >= 50 ? [{text: `to ${sessionName(state.overview, message.to)}`, width: 15}] : [];
	return {
		mark: marks[message.state],
		name: message.text,
		columns: [wordColumn(message.state, marks[message.state]), ...to],
		since: message.queuedAt,
	};
}

/** One row of a list, exactly `width` wide. */
export function rowSpans(row: Row, state: ScreenState, width: number, selected: boolean): Span[] {
	const {mark, name, columns, since, faint} = rowCells(row, state, width);
	const room = Math.max(1, width - 9 - totalWidth(columns.map(column => column.width)));
	const prefix = row.prefix.slice(Math.max(0, row.prefix.length - Math.floor(room / 2)));
	const fold = row.folded > 0 ? ` +${row.folded}` : '';
	const usualTone = faint ? 'faint' : 'plain';
	const nameWidth = room - textWidth(prefix);
	return [
		{text: selected ? '❯ ' : '  ', tone: 'strong'},
		{text: prefix, tone: 'faint'},
		{...mark, text: `${mark.text} `},
		{
			text: fit(truncate(printable(name.slice(0, 400)), nameWidth - fold.length) + fold, nameWidth),
			tone: selected ? 'strong' : usualTone,
		},
		...columns.map(column => ({text: ` ${fit(printable(column.text), column.width)}`, tone: column.tone})),
		{text: fit((since === undefined ? '' : age(since, state.now)).padStart(4), 4), tone: 'faint'},
	];
}
