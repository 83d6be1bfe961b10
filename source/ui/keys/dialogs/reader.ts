import {type Reader, readerLines} from '../../state/reader.js';
import {bodyHeight, browse, type ScreenState, type StatePatch} from '../../state/state.js';
import {defineGroup} from '../binding.js';

function scroll(reader: Reader, state: ScreenState, lines: number): StatePatch {
	const lastOffset = readerLines(reader, state.size.columns).length - bodyHeight(state);
	return {mode: {...reader, offset: Math.max(0, Math.min(lastOffset, reader.offset + lines))}};
}

const byLines = (lines: number) => (reader: Reader, state: ScreenState) => scroll(reader, state, lines);

const byPages = (pages: number) => (reader: Reader, state: ScreenState) =>
	scroll(reader, state, pages * bodyHeight(state));

export const readerKeys = defineGroup<Reader>({
	title: 'In a document, a diff or the help',
	findTarget: ({mode}) => (mode.kind === 'reader' ? mode : undefined),
	bindings: [
		{keys: ['j', 'down'], help: 'Scroll down a line', footer: 'scroll', footerKeys: 'j k', act: byLines(1)},
		{keys: ['k', 'up'], help: 'Scroll up a line', act: byLines(-1)},
		{keys: ['wheeldown'], help: 'Scroll down three lines', act: byLines(3)},
		{keys: ['wheelup'], help: 'Scroll up three lines', act: byLines(-3)},
		{keys: ['space', 'pagedown'], help: 'Scroll down a page', footer: 'page', act: byPages(1)},
		{keys: ['pageup'], help: 'Scroll up a page', act: byPages(-1)},
		{keys: ['g', 'home'], help: 'Go to the start', act: byLines(Number.NEGATIVE_INFINITY)},
		{keys: ['G', 'end'], help: 'Go to the end', act: byLines(Number.POSITIVE_INFINITY)},
		{
			keys: ['escape', 'ctrl+c', 'q', '?', 'enter'],
			help: 'Go back',
			footer: 'back',
			footerKeys: 'esc',
			act: () => ({mode: browse}),
		},
	],
});
