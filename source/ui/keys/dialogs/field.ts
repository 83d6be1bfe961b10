import {
	choose,
	deleteTo,
	type Field,
	insertText,
	lineEnd,
	lineStart,
	nextCharacter,
	previousCharacter,
	wordEnd,
	wordStart,
} from '../../state/field.js';
import {replaceField} from '../../state/form.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineGroup} from '../binding.js';

/** Any mode that has a `field` gets the keys of a text field. */
function findFocusedField({mode}: ScreenState): Field | undefined {
	if ('field' in mode) return mode.field;
	return mode.kind === 'form' ? mode.fields[mode.focus] : undefined;
}

function replaceFocusedField({mode, filter}: ScreenState, field: Field): StatePatch {
	if (mode.kind !== 'form') {
		const edited = {...mode, field};
		return mode.kind === 'find' ? {mode: edited, filter: {...filter, text: field.value}} : {mode: edited};
	}
	return {mode: replaceField(mode, field)};
}

type FindPlace = (field: Field) => number;

const moving = (findPlace: FindPlace) => (field: Field, state: ScreenState) =>
	replaceFocusedField(state, {...field, caret: findPlace(field)});

const deleting = (findPlace: FindPlace) => (field: Field, state: ScreenState) =>
	replaceFocusedField(state, deleteTo(field, findPlace(field)));

export const textFieldKeys = defineGroup<Field>({
	title: 'In a text field',
	findTarget(state) {
		const field = findFocusedField(state);
		return field?.choices ? undefined : field;
	},
	bindings: [
		{keys: ['left', 'ctrl+b'], help: 'Go back a character', act: moving(previousCharacter)},
		{keys: ['right', 'ctrl+f'], help: 'Go forward a character', act: moving(nextCharacter)},
		{keys: ['ctrl+left', 'alt+left', 'alt+b'], help: 'Go back a word', act: moving(wordStart)},
		{keys: ['ctrl+right', 'alt+right', 'alt+f'], help: 'Go forward a word', act: moving(wordEnd)},
		{keys: ['home', 'ctrl+a'], help: 'Go to the start of the line', act: moving(lineStart)},
		{keys: ['end', 'ctrl+e'], help: 'Go to the end of the line', act: moving(lineEnd)},
		{keys: ['backspace'], help: 'Delete the character before the cursor', act: deleting(previousCharacter)},
		{keys: ['delete', 'ctrl+d'], help: 'Delete the character under the cursor', act: deleting(nextCharacter)},
		{keys: ['ctrl+w', 'alt+backspace'], help: 'Delete the word before the cursor', act: deleting(wordStart)},
		{keys: ['alt+d'], help: 'Delete the word after the cursor', act: deleting(wordEnd)},
		{keys: ['ctrl+u'], help: 'Delete to the start of the line', act: deleting(lineStart)},
		{keys: ['ctrl+k'], help: 'Delete to the end of the line', act: deleting(lineEnd)},
	],
	onOtherKey: (field, {text}, state) => (text === undefined ? {} : replaceFocusedField(state, insertText(field, text))),
});

export const choiceKeys = defineGroup<Field>({
	title: 'On a choice in a form',
	findTarget(state) {
		const field = findFocusedField(state);
		return field?.choices ? field : undefined;
	},
	bindings: [
		{
			keys: ['right', 'space'],
			help: 'Take the next choice',
			footer: 'change',
			footerKeys: '← →',
			act: (field, state) => replaceFocusedField(state, choose(field, 1)),
		},
		{
			keys: ['left'],
			help: 'Take the choice before',
			act: (field, state) => replaceFocusedField(state, choose(field, -1)),
		},
	],
});
