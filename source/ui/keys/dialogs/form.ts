import {failureNotice} from '../../state/dialogs.js';
import {choose, deleteTo, insertLineBreak} from '../../state/field.js';
import {findPlaceInNextRow} from '../../state/field-rows.js';
import {type Form, listShownFields, readValue, replaceField, valueColumns} from '../../state/form.js';
import {browse, type ScreenState, type StatePatch} from '../../state/state.js';
import {type Binding, defineGroup} from '../binding.js';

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
	const caret = field?.wraps ? findPlaceInNextRow(field, valueColumns(form, size.columns), step) : undefined;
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
		defineToggle(reviewKey, 'In a fork: review the document first, or not'),
		defineToggle(stopSourceKey, 'In a fork: stop the source, or not'),
	],
});
