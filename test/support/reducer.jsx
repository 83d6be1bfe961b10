import {stripVTControlCharacters} from 'node:util';
import {render} from 'ink-testing-library';
import {App} from '../../source/screen/components/app.js';
import {applyKey, initialState} from '../../source/screen/reduce.js';
import {KeyParser} from '../../source/screen/terminal/key-parser.js';
import {anOverview, now} from './views.js';

export const stateWith = (overview, more) =>
	initialState({
		title: 'shop',
		size: {columns: 100, rows: 20},
		now,
		overview: anOverview(overview),
		...more,
	});

/** The state after some input, with the intents that it led to. */
export function typed(start, input) {
	const parser = new KeyParser();
	const intents = [];
	let state = start;
	for (const key of [...parser.push(input), ...parser.flush()]) {
		const step = applyKey(state, key);
		state = step.state;
		if (step.intent) intents.push(step.intent);
	}
	return {state, intents};
}

export function drawStyledFrame(state) {
	const {lastFrame, unmount} = render(<App state={state} />);
	const frame = lastFrame();
	unmount();
	return frame;
}

export const drawFrame = state => stripVTControlCharacters(drawStyledFrame(state));
