import {failureNotice} from '../../state/dialogs.js';
import type {Form} from '../../state/form.js';
import {browse, type StatePatch} from '../../state/state.js';
import {defineGroup} from '../binding.js';

function submit(form: Form): StatePatch {
	const readValue = (name: string) => form.fields.find(field => field.name === name)?.value ?? '';
	try {
		return {mode: browse, intent: form.submit(readValue)};
	} catch (error) {
		return {mode: {...form, error: failureNotice(error)}};
	}
}

function moveFocus(form: Form, step: number): StatePatch {
	const {length} = form.fields;
	return {mode: {...form, focus: (form.focus + step + length) % length}};
}

const whyNotMove = ({fields}: Form) => (fields.length > 1 ? undefined : 'This form has only one field');

export const formKeys = defineGroup<Form>({
	title: 'In a form',
	findTarget: ({mode}) => (mode.kind === 'form' ? mode : undefined),
	bindings: [
		{keys: ['enter'], help: 'Submit the form', footer: 'done', act: submit},
		{keys: ['escape', 'ctrl+c'], help: 'Cancel', footer: 'cancel', footerKeys: 'esc', act: () => ({mode: browse})},
		{
			keys: ['tab', 'down'],
			help: 'Go to the next field',
			footer: 'next field',
			whyNot: whyNotMove,
			act: form => moveFocus(form, 1),
		},
		{keys: ['shift+tab', 'up'], help: 'Go to the field before', whyNot: whyNotMove, act: form => moveFocus(form, -1)},
	],
});
