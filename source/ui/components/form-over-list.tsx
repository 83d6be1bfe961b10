import {Box} from 'ink';
import {truncate} from '../../text/width.js';
import type {Form} from '../state/form.js';
import {choosePlacement} from '../state/panes.js';
import {bodyHeight, type ScreenState, selectedRow} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {Browser} from './browser.js';
import {drawFormLines} from './form-dialog.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';
import type {Span} from './theme.js';

const borders = 2;

/** Under this height the form has the screen to itself. */
const leastHeightForBoth = 11;

/** The list keeps a third of the height, however much is typed. */
const leastListHeight = (height: number) => Math.floor(height / 3);

/** The same state on a screen with fewer rows, scrolled so that the selection stays in sight. */
function shorten(state: ScreenState, lostRows: number): ScreenState {
	const size = {...state.size, rows: state.size.rows - lostRows};
	return {...state, size, top: Math.max(state.top, state.index - bodyHeight({size}) + 1)};
}

/** Where there is no room for the detail pane, the selected session's last reply gets two lines of its own. */
function listReplyLines(state: ScreenState): Span[][] {
	const {preview, size} = state;
	const reply = preview?.session === selectedRow(state)?.id ? preview?.lastReply : undefined;
	if (!reply || choosePlacement(state) !== 'none') return [];
	const label = '  Last reply ';
	const columns = size.columns - label.length - 2;
	const [first = '', ...rest] = wrap(reply, columns);
	const firstLine: Span[] = [{text: label, tone: 'faint'}, {text: first}];
	if (rest.length === 0) return [firstLine];
	return [firstLine, [{text: ' '.repeat(label.length) + truncate(rest.join(' '), columns)}]];
}

export function FormOverList({state, form}: {state: ScreenState; form: Form}) {
	const height = bodyHeight(state);
	const showsList = height >= leastHeightForBoth;
	const lines = drawFormLines(state, form, showsList ? height - leastListHeight(height) - borders : height);
	const above = shorten(state, lines.length + borders);
	const reply = showsList ? listReplyLines(above) : [];
	return (
		<Box flexDirection="column">
			{showsList && <Browser state={shorten(above, reply.length)} />}
			<Lines lines={reply} />
			<Panel title={form.title} width={state.size.columns} height={showsList ? lines.length : height}>
				{lines}
			</Panel>
		</Box>
	);
}
