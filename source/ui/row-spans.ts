import {statusWords} from '../sessions/status.js';
import {printable} from '../text/printable.js';
import {age} from '../text/time.js';
import {fit, widthOf} from '../text/width.js';
import type {HandoffView} from '../tracker/views.js';
import {contextUse} from '../tracker/wording.js';
import {type Row, sessionNamed} from './rows.js';
import type {ScreenState} from './state.js';
import {marks, type Span} from './theme.js';

/** `extra` columns are dropped from the right where there is no room. */
type Cells = {
	mark: Span;
	name: string;
	word: string;
	extra: (Span & {width: number})[];
	since: number;
	faint?: boolean;
};

const fact = (holds: boolean, label: string) =>
	({text: `${holds ? '✓' : '✗'} ${label}`, tone: holds ? 'good' : 'faint', width: label.length + 2}) as const;

function handoffCells(handoff: HandoffView, inTree: boolean): Cells {
	const mark = handoff.failure ? marks.failed : marks[handoff.state];
	const cells = {mark, name: handoff.task, since: handoff.createdAt, faint: handoff.archived};
	if (inTree)
		return {
			...cells,
			word: handoff.scribe ? 'scribe writing' : handoff.failure ? 'handoff failed' : `handoff ${handoff.state}`,
			extra: [],
		};
	const word = handoff.archived ? 'archived' : handoff.state;
	return {
		...cells,
		word,
		extra: [fact(handoff.documentExists, 'document'), fact(handoff.firstLineDelivered, 'first line')],
	};
}

function cellsOf({session, handoff, message}: Row, state: ScreenState): Cells | undefined {
	if (message) {
		const to = {text: `to ${sessionNamed(state.overview, message.to)}`, width: 18};
		return {mark: marks[message.state], name: message.text, word: message.state, extra: [to], since: message.queuedAt};
	}
	if (!session) return handoff && handoffCells(handoff, state.view === 'sessions');
	const {status, hidden, source} = session;
	const open = handoff && !handoff.archived ? handoff : undefined;
	const edge = open
		? {text: open.state, tone: marks[open.state].tone}
		: ({text: source?.via ?? '', tone: 'faint'} as const);
	const name = hidden ? (state.showAll ? `${session.name} (hidden)` : '(hidden)') : session.name;
	return {
		mark: marks[status],
		name,
		word: statusWords[status],
		extra: [
			{...edge, width: 8},
			{text: contextUse(session).padStart(4), tone: 'faint', width: 4},
		],
		since: session.changedAt,
		faint: hidden || status === 'ended',
	};
}

const narrowestName = 9;

/** One row of a list, exactly `width` wide. */
export function rowSpans(row: Row, state: ScreenState, width: number, selected: boolean): Span[] {
	const cells = cellsOf(row, state);
	if (!cells) return [];
	const inTree = state.view === 'sessions';
	const columns = [{text: cells.word, tone: cells.mark.tone, width: inTree && !row.session ? 23 : 9}, ...cells.extra];
	const used = () => columns.reduce((sum, column) => sum + column.width + 1, 9);
	while (columns.length > 1 && width - used() < narrowestName) columns.pop();
	const room = Math.max(1, width - used());
	const prefix = row.prefix.slice(Math.max(0, row.prefix.length - Math.floor(room / 2)));
	const fold = row.folded > 0 ? ` +${row.folded}` : '';
	const name = fit(printable(cells.name), room - widthOf(prefix) - fold.length);
	return [
		{text: selected ? '❯ ' : '  ', tone: 'strong'},
		{text: prefix, tone: 'faint'},
		{...cells.mark, text: `${cells.mark.text} `},
		{
			text: fit(name.trimEnd() + fold, room - widthOf(prefix)),
			tone: selected ? 'strong' : cells.faint ? 'faint' : 'plain',
		},
		...columns.map(({text, tone, width}) => ({text: ` ${fit(printable(text), width)}`, tone})),
		{text: age(cells.since, state.now).padStart(5), tone: 'faint'},
	];
}
