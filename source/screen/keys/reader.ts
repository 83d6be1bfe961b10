// The keys that open the reader, and those inside it.

import {openForkForm} from '../../features/fork/form.js';
import {editHandoff, openHandoff, whyNotEdit} from '../../features/handoffs/keys.js';
import {findDialogKeys} from '../../features/recall/keys.js';
import {commentKeys, diffKeys} from '../../features/review/keys.js';
import {whyNotAttach, whyNotResume} from '../../features/sessions/keys.js';
import {foldText} from '../../text/case-fold.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {firstPosition, type Stop} from '../reader/blocks.js';
import {findStop, findTop, listVisible, measurePage, move, settleTop} from '../reader/layout.js';
import {findReadHandoff, findReadSession, startReader} from '../reader/reader.js';
import {compareHits, findEdge, findHit, showHit, showNearestHit} from '../reader/search.js';
import {textField} from '../state/field.js';
import {bodyHeight, browse, type Reader, type ReaderPrompt, type ScreenState, type StatePatch} from '../state/state.js';
import {defineGroup, defineListGroup, type KeyGroup, onSession} from './binding.js';
import {textFieldKeys} from './form.js';

export const readingKeys = defineListGroup('Read and search', [
	{
		name: 'read',
		keys: ['t'],
		help: "Read this session's conversation",
		command: 'read',
		...onSession({
			whyNot: ({agent, agentLacks}) =>
				agentLacks.includes('transcript')
					? `Forkline cannot read the conversation of this ${agent} session`
					: undefined,
			act: ({id, name}) => ({mode: startReader(name, {kind: 'conversation', session: id})}),
		}),
	},
	{
		name: 'find',
		keys: ['/'],
		help: 'Find by name, goal or branch, and in what was said',
		command: 'list --find, search',
		footer: 'find',
		act: (_, {filter, view}) => ({
			mode: {
				kind: 'find',
				field: textField('text', 'Find', 'a name, a goal, a branch, or words that were said', filter.text),
				allProjects: view === 'projects',
			},
		}),
	},
]);

const goTo = (reader: Reader, top: Reader['top']): StatePatch => ({mode: {...reader, top, pending: undefined}});

const remark = (text: string): StatePatch => ({notice: {text, isWhyNot: true}});

function scroll(reader: Reader, state: ScreenState, rows: number): StatePatch {
	const page = measurePage(reader, state);
	return reader.blocks.length > 0 ? goTo(reader, settleTop(page, move(page, findTop(page, reader.top), rows))) : {};
}

const byLines = (lines: number) => (reader: Reader, state: ScreenState) => scroll(reader, state, lines);

const byPages = (pages: number) => (reader: Reader, state: ScreenState) =>
	scroll(reader, state, pages * bodyHeight(state));

const byStops = (stop: Stop, direction: 1 | -1) => (reader: Reader, state: ScreenState) => {
	const page = measurePage(reader, state);
	const position = findStop(page, findTop(page, reader.top), stop, direction);
	if (position) return goTo(reader, settleTop(page, position));
	return goTo(reader, direction > 0 ? 'end' : firstPosition);
};

const goToStart = (reader: Reader): StatePatch => ({
	mode: {...reader, top: firstPosition, pending: reader.loading ? 'start' : undefined},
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

const namePart = ({source}: Reader) => (source?.kind === 'conversation' ? 'turn' : '');

const readerKeys = defineGroup<Reader>({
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
			footer: ({back}) => (back && back.mode?.kind !== 'menu' ? 'matches' : 'back'),
			footerKeys: 'esc',
			act: ({back}) => back ?? {mode: browse},
		},
	],
});

const withoutSearch = ({reader}: ReaderPrompt): Reader => ({
	...reader,
	top: reader.searchedFrom ?? reader.top,
	search: undefined,
	pending: undefined,
});

/** Adds the search for what the field holds to the patch that edited it. */
function searchAsTyped(patch: StatePatch | undefined, state: ScreenState): StatePatch {
	const prompt = patch?.mode;
	if (prompt?.kind !== 'reader-prompt') return {};
	const text = prompt.field.value;
	const cleared = withoutSearch(prompt);
	if (text.trim() === '') return {mode: {...prompt, reader: cleared}};
	const reader = showNearestHit({...cleared, search: {text, terms: [foldText(text)]}}, measurePage(cleared, state));
	return {mode: {...prompt, reader}};
}

const ownKeys = defineGroup<ReaderPrompt>({
	title: 'While searching in what you read',
	findTarget: ({mode}) => (mode.kind === 'reader-prompt' && !mode.comment ? mode : undefined),
	bindings: [
		{keys: ['enter'], help: 'Stay at the match', footer: 'done', act: ({reader}) => ({mode: reader})},
		{
			keys: ['escape', 'ctrl+c'],
			help: 'Drop the search, and go back to where you were',
			footer: 'cancel',
			footerKeys: 'esc',
			act: prompt => ({mode: withoutSearch(prompt)}),
		},
	],
});

/** The prompt has the keys of any text field too, and searches after each. */
const readerPromptKeys: KeyGroup = {
	...ownKeys,
	activate(state) {
		const own = ownKeys.activate(state);
		const field = own && textFieldKeys.activate(state);
		if (!own || !field) return own;
		const editing = field.bindings.map(each => ({...each, act: () => searchAsTyped(each.act(), state)}));
		return {bindings: [...own.bindings, ...editing], onOtherKey: key => searchAsTyped(field.onOtherKey(key), state)};
	},
};

/** Leaves the reader for the row that it showed. */
const leaveFor = (id: string, patch: StatePatch): StatePatch => ({mode: browse, select: id, ...patch});

const conversationKeys = defineGroup<SessionView>({
	title: 'In a conversation',
	findTarget: state => (state.mode.kind === 'reader' ? findReadSession(state) : undefined),
	bindings: [
		{
			keys: ['enter'],
			help: 'Attach to the session',
			footer: 'attach',
			whyNot: session =>
				session.status === 'ended'
					? (whyNotResume(session) ?? 'It has ended. Press r to resume it')
					: whyNotAttach(session),
			act: ({id}) => leaveFor(id, {intent: {type: 'attach', session: id}}),
		},
		{
			keys: ['r'],
			help: 'Resume the ended session',
			footer: 'resume',
			whyNot: whyNotResume,
			act: ({id}) => leaveFor(id, {intent: {type: 'resume', session: id}}),
		},
		{
			keys: ['f'],
			help: 'Fork the session',
			footer: 'fork',
			act: (session, state) => leaveFor(session.id, openForkForm(session, state)),
		},
	],
});

const documentKeys = defineGroup<HandoffView>({
	title: "In a handoff's document",
	findTarget: state => (state.mode.kind === 'reader' ? findReadHandoff(state) : undefined),
	bindings: [
		{
			keys: ['o'],
			help: 'Open a new session on it',
			footer: 'open',
			act: (handoff, state) => leaveFor(handoff.id, openHandoff(handoff, state)),
		},
		{keys: ['i'], help: 'Edit the document', footer: 'edit', whyNot: whyNotEdit, act: editHandoff},
	],
});

export const readingDialogGroups = [
	findDialogKeys,
	conversationKeys,
	documentKeys,
	diffKeys,
	commentKeys,
	readerKeys,
	readerPromptKeys,
];
