import {textField} from '../../state/field.js';
import {findStop, findTop, listVisible, measurePage, move, settleTop} from '../../state/read-layout.js';
import {compareHits, findEdge, findHit, showHit} from '../../state/read-search.js';
import {firstPlace, type Reader, type Stop} from '../../state/reader.js';
import {bodyHeight, browse, type ScreenState, type StatePatch} from '../../state/state.js';
import {defineGroup} from '../binding.js';

const goTo = (reader: Reader, top: Reader['top']): StatePatch => ({mode: {...reader, top, pending: undefined}});

const remark = (text: string): StatePatch => ({notice: {text, isWhyNot: true}});

function scroll(reader: Reader, state: ScreenState, rows: number): StatePatch {
	const page = measurePage(reader, state);
	return reader.blocks.length > 0 ? goTo(reader, settleTop(page, move(page, findTop(page, reader.top), rows))) : {};
}

const byLines = (lines: number) => (reader: Reader, state: ScreenState) => scroll(reader, state, lines);

const byPages = (pages: number) => (reader: Reader, state: ScreenState) =>
	scroll(reader, state, pages * bodyHeight(state));

export const byStops = (stop: Stop, direction: 1 | -1) => (reader: Reader, state: ScreenState) => {
	const page = measurePage(reader, state);
	const place = findStop(page, findTop(page, reader.top), stop, direction);
	if (place) return goTo(reader, settleTop(page, place));
	return goTo(reader, direction > 0 ? 'end' : firstPlace);
};

const goToStart = (reader: Reader): StatePatch => ({
	mode: {...reader, top: firstPlace, pending: reader.loading ? 'start' : undefined},
});

const byHits = (direction: 1 | -1) => (reader: Reader, state: ScreenState) => {
	const {terms = [], text, hit: current} = reader.search ?? {};
	const page = measurePage(reader, state);
	const isInSight = listVisible(page, reader.top).some(
		({block, line}) => block === current?.block && line === current.line,
	);
	const from = current && isInSight ? current : findEdge(page, reader.top, direction);
	const hit = findHit(reader.blocks, terms, from, direction);
	const goesRound = !hit || direction * compareHits(hit, from) <= 0;
	if (goesRound && reader.loading) return remark('The rest is still being read');
	if (!hit) return remark(`"${text}" is not here`);
	const mode = showHit(reader, page, hit);
	return goesRound ? {mode, ...remark(direction > 0 ? 'Went on from the start' : 'Went on from the end')} : {mode};
};

const whyNoHits = ({search}: Reader) => (search ? undefined : 'Press / to search first');

const openPrompt = (reader: Reader): StatePatch => ({
	mode: {kind: 'reader-prompt', field: textField('text', 'Search'), reader: {...reader, searchedFrom: reader.top}},
});

const isPlain = ({source, outline}: Reader) => !source && !outline;

function namePart({source, outline}: Reader): string {
	if (outline) return 'file';
	return source?.kind === 'conversation' ? 'turn' : '';
}

export const readerKeys = defineGroup<Reader>({
	title: 'In a conversation, a document, a diff or the help',
	findTarget: ({mode}) => (mode.kind === 'reader' ? mode : undefined),
	bindings: [
		{
			keys: ['j', 'down'],
			help: 'Scroll down a line',
			footer: ({search}) => (search ? '' : 'scroll'),
			footerKeys: 'j k',
			act: byLines(1),
		},
		{keys: ['k', 'up'], help: 'Scroll up a line', act: byLines(-1)},
		{keys: ['wheeldown'], help: 'Scroll down three lines', act: byLines(3)},
		{keys: ['wheelup'], help: 'Scroll up three lines', act: byLines(-3)},
		{
			keys: ['space', 'pagedown'],
			help: 'Scroll down a page',
			footer: reader => (isPlain(reader) ? 'page' : ''),
			act: byPages(1),
		},
		{keys: ['b', 'pageup'], help: 'Scroll up a page', act: byPages(-1)},
		{keys: ['g', 'home'], help: 'Go to the start', act: goToStart},
		{keys: ['G', 'end'], help: 'Go to the end, and follow a live conversation', act: reader => goTo(reader, 'end')},
		{
			keys: [']', 'right', 'tab'],
			help: 'Go to the next turn, file or heading',
			footer: namePart,
			footerKeys: '[ ]',
			act: byStops('part', 1),
		},
		{keys: ['[', 'left', 'shift+tab'], help: 'Go to the turn, file or heading before', act: byStops('part', -1)},
		{keys: ['/'], help: 'Search', footer: 'search', act: openPrompt},
		{keys: ['n'], help: 'Go to the next match', footer: 'match', footerKeys: 'n N', whyNot: whyNoHits, act: byHits(1)},
		{keys: ['N'], help: 'Go to the match before', whyNot: whyNoHits, act: byHits(-1)},
		{
			keys: ['escape', 'ctrl+c', 'q', '?', 'enter'],
			help: 'Go back',
			footer: ({back}) => (back ? 'matches' : 'back'),
			footerKeys: 'esc',
			act: ({back}) => back ?? {mode: browse},
		},
	],
});
