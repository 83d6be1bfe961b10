import {Box} from 'ink';
import type {Form} from '../state/form.js';
import {bodyHeight, type ScreenState} from '../state/state.js';
import {Browser} from './browser.js';
import {drawFormLines} from './form-dialog.js';
import {Panel} from './panel.js';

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

export function FormOverList({state, form}: {state: ScreenState; form: Form}) {
	const height = bodyHeight(state);
	const showsList = height >= leastHeightForBoth;
	const lines = drawFormLines(state, form, showsList ? height - leastListHeight(height) - borders : height);
	return (
		<Box flexDirection="column">
			{showsList && <Browser state={shorten(state, lines.length + borders)} />}
			<Panel title={form.title} width={state.size.columns} height={showsList ? lines.length : height}>
				{lines}
			</Panel>
		</Box>
	);
}
