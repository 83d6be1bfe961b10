import {memo} from 'react';
import {statusWords} from '../../model/sessions/status.js';
import {keyFor} from '../keys/keymap.js';
import type {Row, View} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {Line, Lines} from './line.js';
import {Panel} from './panel.js';
import {rowSpans} from './row-spans.js';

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
	if (view === 'messages') return ['No messages.', `Press ${key('message')} on a session to send it one line.`];
	if (view === 'sessions' && overview.sessions.length > 0)
		return [
			'Every session is hidden or left out.',
			`Press ${key('showAll')} for the hidden, or ${key('hideEnded')} for the ended.`,
		];
	return [
		'No sessions yet.',
		`Press ${key('new')} to start a session, and ${key('enter')} to attach to it.`,
		`When its conversation has grown long, press ${key('fork')} to fork it: a fresh session goes on from a handoff document.`,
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
