import {Box} from 'ink';
import {detailLines} from '../detail-lines.js';
import {rowSpans} from '../row-spans.js';
import {bodyHeight, type ScreenState, selectedRow, type View} from '../state.js';
import {wrap} from '../wrap.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';

const titles: Record<View, string> = {sessions: 'Sessions', handoffs: 'Handoffs', messages: 'Messages'};

const lessons: Record<View, string[]> = {
	sessions: [
		'No sessions in this project yet.',
		'Press n to start a Claude session, and enter to attach to it.',
		'When its conversation has grown long, press f to fork it: a fresh session goes on from a handoff document.',
	],
	handoffs: ['No handoffs.', 'Press f on a session to make one. Press . to see the archived.'],
	messages: ['No messages.', 'Press m on a session to send it one line.'],
};

/** Under this width there is no room for the detail pane. */
const narrow = 80;

export function Browser({state}: {state: ScreenState}) {
	const {rows, top, index, view, size} = state;
	const height = bodyHeight(state);
	const row = selectedRow(state);
	const title = titles[view] + (state.showAll && view !== 'messages' ? ', all' : '');
	if (!row) {
		const lines = lessons[view].flatMap(lesson => ['', ...wrap(lesson, size.columns - 4)]);
		return (
			<Panel title={title} width={size.columns} height={height}>
				<Lines lines={lines.map(text => [{text}])} />
			</Panel>
		);
	}
	const left = size.columns < narrow ? size.columns : Math.min(72, Math.round(size.columns * 0.56));
	const right = size.columns - left;
	return (
		<Box>
			<Panel
				title={title}
				note={rows.length > height ? `${index + 1}/${rows.length}` : ''}
				width={left}
				height={height}
				padded={false}
			>
				<Lines lines={rows.slice(top, top + height).map(each => rowSpans(each, state, left - 3, each === row))} />
			</Panel>
			{right > 0 && (
				<Panel title={row.session?.name ?? row.handoff?.task ?? 'Message'} width={right} height={height}>
					<Lines lines={detailLines(row, state, right - 4).slice(0, height)} />
				</Panel>
			)}
		</Box>
	);
}
