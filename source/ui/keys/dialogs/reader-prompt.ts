import {foldText} from '../../../text/fold.js';
import {measurePage} from '../../state/read-layout.js';
import {showNearestHit} from '../../state/read-search.js';
import type {Reader, ReaderPrompt} from '../../state/reader.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineGroup, type KeyGroup} from '../binding.js';
import {textFieldKeys} from './field.js';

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
	findTarget: ({mode}) => (mode.kind === 'reader-prompt' ? mode : undefined),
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
export const readerPromptKeys: KeyGroup = {
	...ownKeys,
	activate(state) {
		const own = ownKeys.activate(state);
		const field = own && textFieldKeys.activate(state);
		if (!own || !field) return own;
		const editing = field.bindings.map(each => ({...each, act: () => searchAsTyped(each.act(), state)}));
		return {bindings: [...own.bindings, ...editing], onOtherKey: key => searchAsTyped(field.onOtherKey(key), state)};
	},
};
