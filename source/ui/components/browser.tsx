import {Box} from 'ink';
import {memo} from 'react';
import {statusWords} from '../../model/sessions/status.js';
import {keyFor} from '../keys/keymap.js';
import type {Row, View} from '../state/rows.js';
import {bodyHeight, type ScreenState, selectedRow} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {detailLines} from './detail-lines.js';
import {Line, Lines} from './line.js';
import {Panel} from './panel.js';
import {hasScreen, Preview} from './preview.js';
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
		`Press ${key('new')} to start a Claude session, and ${key('enter')} to attach to it.`,
		`When its conversation has grown long, press ${key('fork')} to fork it: a fresh session goes on from a handoff document.`,
	];
}

const rowName = ({session, handoff, message}: Row) =>
	session?.name ?? handoff?.task ?? (message ? 'Message' : 'Project');

type RowProps = {row: Row; state: ScreenState; width: number; selected: boolean};

/** Rows are made anew when anything that they show changes, the time aside. */
const RowLine = memo(
	({row, state, width, selected}: RowProps) => <Line spans={rowSpans(row, state, width, selected)} />,
	(one, other) =>
		one.row === other.row &&
		one.width === other.width &&
		one.selected === other.selected &&
		one.state.now === other.state.now,
);

/** Under this width there is no room for the detail pane. */
const narrow = 80;
/** Under this width a preview cuts off much of a session's screen. */
const wideEnough = 100;

/** The last details give way to the preview, but never the first ten lines, which hold the two facts. */
const detailRoom = (height: number) => Math.max(10, Math.floor(height / 2));

export function Browser({state}: {state: ScreenState}) {
	const {rows, top, index, size} = state;
	const height = bodyHeight(state);
	const row = selectedRow(state);
	if (!row) {
		const lines = explainEmptyList(state).flatMap(sentence => ['', ...wrap(sentence, size.columns - 4)]);
		return (
			<Panel title={listTitle(state)} width={size.columns} height={height}>
				<Lines lines={lines.map(text => [{text}])} />
			</Panel>
		);
	}
	const left = size.columns < narrow ? size.columns : Math.min(76, Math.max(46, Math.round(size.columns * 0.52)));
	const right = size.columns - left;
	const previewed = right > 0 && height >= 17 && hasScreen(row.session);
	const detailHeight = previewed ? detailRoom(height) : height;
	const details = right > 0 ? detailLines(row, state, right - 4, detailHeight) : [];
	// A short tree leaves its room to the preview, which then runs under both panes.
	const across = previewed && right < wideEnough && rows.length <= detailRoom(height);
	const abovePreview = across ? Math.max(rows.length, details.length) : details.length;
	const upper = previewed ? abovePreview : height;
	const preview = previewed && (
		<Preview
			state={state}
			title="Preview"
			note={`${keyFor(state, 'preview')} enlarge, ${keyFor(state, 'diff')} diff`}
			width={across ? size.columns : right}
			height={height - upper - 2}
		/>
	);
	return (
		<Box flexDirection="column">
			<Box>
				<Panel
					title={listTitle(state)}
					note={rows.length > height ? `${index + 1}/${rows.length}` : ''}
					width={left}
					height={across ? upper : height}
					padded={false}
				>
					{rows.slice(top, top + height).map(each => (
						<RowLine key={each.id} row={each} state={state} width={left - 3} selected={each === row} />
					))}
				</Panel>
				{right > 0 && (
					<Box flexDirection="column">
						<Panel title={rowName(row)} width={right} height={upper}>
							<Lines lines={details} />
						</Panel>
						{!across && preview}
					</Box>
				)}
			</Box>
			{across && preview}
		</Box>
	);
}
