import {failureNotice} from '../state/dialogs.js';
import {
	choose,
	deleteTo,
	type Field,
	findCaretInNextRow,
	insertLineBreak,
	insertText,
	lineEnd,
	lineStart,
	nextCharacter,
	previousCharacter,
	wordEnd,
	wordStart,
} from '../state/field.js';
import {listShownFields, readValue, replaceField, valueColumns} from '../state/form.js';
import {complete, listCompletions} from '../state/mention.js';
import {browse, type Form, type ScreenState, type StatePatch} from '../state/state.js';
import {type Binding, defineGroup} from './binding.js';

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

type FindCaret = (field: Field) => number;

const moving = (findCaret: FindCaret) => (field: Field, state: ScreenState) =>
	replaceFocusedField(state, {...field, caret: findCaret(field)});

const deleting = (findCaret: FindCaret) => (field: Field, state: ScreenState) =>
	replaceFocusedField(state, deleteTo(field, findCaret(field)));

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

function submit(form: Form, {starting}: ScreenState): StatePatch {
	try {
		const intent = form.submit(name => readValue(form, name));
		return {mode: browse, intent, starting: form.clearsMarks ? {...starting, marked: []} : starting};
	} catch (error) {
		return {mode: {...form, error: failureNotice(error)}};
	}
}

/** As in a shell, a backslash before Enter asks for another line. */
function submitOrBreakLine(form: Form, state: ScreenState): StatePatch {
	const field = form.fields[form.focus];
	if (!field?.takesLineBreaks || field.value[field.caret - 1] !== '\\') return submit(form, state);
	return {mode: replaceField(form, insertLineBreak(deleteTo(field, field.caret - 1)))};
}

function breakLine(form: Form): StatePatch {
	const field = form.fields[form.focus];
	return field ? {mode: replaceField(form, insertLineBreak(field))} : {};
}

function moveFocus(form: Form, step: number): StatePatch {
	const places = listShownFields(form).map(field => form.fields.indexOf(field));
	const focus = places.at((places.indexOf(form.focus) + step) % places.length) ?? 0;
	return {mode: {...form, focus}};
}

function moveRowOrFocus(form: Form, {size}: ScreenState, step: number): StatePatch {
	const field = form.fields[form.focus];
	const caret = field?.wraps ? findCaretInNextRow(field, valueColumns(form, size.columns), step) : undefined;
	return field && caret !== undefined ? {mode: replaceField(form, {...field, caret})} : moveFocus(form, step);
}

const whyNotMove = ({fields}: Form) => (fields.length > 1 ? undefined : 'This form has only one field');

/** A key that changes one choice from whichever field has the focus. */
function defineToggle(key: string, help: string): Binding<Form> {
	const findField = (form: Form) => listShownFields(form).find(({toggleKey}) => toggleKey === key);
	return {
		keys: [key],
		help,
		whyNot: form => (findField(form) ? undefined : 'This form has no such choice'),
		act(form) {
			const field = findField(form);
			return field ? {mode: replaceField(form, choose(field, 1))} : {};
		},
	};
}

export const reviewKey = 'ctrl+r';
export const stopSourceKey = 'ctrl+x';
export const worktreeKey = 'ctrl+t';

function pickFile(form: Form, step: number): StatePatch {
	const {length} = listCompletions(form);
	return {mode: {...form, pick: ((form.pick ?? 0) + step + length) % length}};
}

export const mentionKeys = defineGroup<Form>({
	title: 'After @ in a prompt or a message',
	findTarget: ({mode}) => (mode.kind === 'form' && listCompletions(mode).length > 0 ? mode : undefined),
	bindings: [
		{
			keys: ['tab'],
			help: 'Complete the file',
			footer: 'complete',
			act(form) {
				const field = form.fields[form.focus];
				return field ? {mode: replaceField(form, complete(form, field))} : {};
			},
		},
		{keys: ['down'], help: 'Pick the next file', act: form => pickFile(form, 1)},
		{keys: ['up'], help: 'Pick the file before', act: form => pickFile(form, -1)},
	],
});

export const formKeys = defineGroup<Form>({
	title: 'In a form',
	findTarget: ({mode}) => (mode.kind === 'form' ? mode : undefined),
	bindings: [
		{keys: ['enter'], help: 'Submit the form', footer: 'done', act: submitOrBreakLine},
		{keys: ['escape', 'ctrl+c'], help: 'Cancel', footer: 'cancel', footerKeys: 'esc', act: () => ({mode: browse})},
		{
			keys: ['tab'],
			help: 'Go to the next field',
			footer: 'next field',
			whyNot: whyNotMove,
			act: form => moveFocus(form, 1),
		},
		{keys: ['shift+tab'], help: 'Go to the field before', whyNot: whyNotMove, act: form => moveFocus(form, -1)},
		{
			keys: ['down'],
			help: 'Go down a line, or to the next field',
			act: (form, state) => moveRowOrFocus(form, state, 1),
		},
		{keys: ['up'], help: 'Go up a line, or to the field before', act: (form, state) => moveRowOrFocus(form, state, -1)},
		{
			keys: ['ctrl+j', 'alt+enter', 'shift+enter'],
			help: 'Start a new line in a prompt or a goal',
			footer: 'new line',
			whyNot: ({fields, focus}) => (fields[focus]?.takesLineBreaks ? undefined : 'This field takes only one line'),
			act: breakLine,
		},
		{
			keys: ['ctrl+o'],
			help: 'In a message that would be only a notification: attach instead',
			footer: 'attach instead',
			whyNot: ({attachesTo}) => (attachesTo ? undefined : 'This form has no such choice'),
			act: ({attachesTo = ''}) => ({mode: browse, intent: {type: 'attach', session: attachesTo}}),
		},
		defineToggle(worktreeKey, 'In a new session: work in a new worktree, or not'),
		defineToggle(reviewKey, 'In a fork: review the handoff first, or not'),
		defineToggle(stopSourceKey, 'In a fork: stop the old session, or not'),
	],
});
