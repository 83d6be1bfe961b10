import type {Choices} from '../../store/form-choices.js';
import type {Field} from './field.js';
import {type Form, type ScreenState, type StatePatch, selectedRow} from './state.js';

export const openForm = (form: Omit<Form, 'kind' | 'focus' | 'error'>): StatePatch => ({
	mode: {kind: 'form', focus: 0, ...form},
});

const findValue = (fields: Field[], name: string) => fields.find(field => field.name === name)?.value ?? '';

export const listShownFields = ({fields}: Form) =>
	fields.filter(({appliesIf}) => appliesIf?.(name => findValue(fields, name)) ?? true);

export const readValue = (form: Form, name: string) => findValue(listShownFields(form), name);

export const replaceField = (form: Form, changed: Field): Form => ({
	...form,
	error: undefined,
	pick: undefined,
	fields: form.fields.map(field => (field.name === changed.name ? changed : field)),
});

/** The columns before a field's value: the cursor, the longest label and a gap. Hidden fields count, so nothing jumps. */
export const labelColumns = ({fields}: Form) => Math.max(...fields.map(({label}) => label.length)) + 4;

export const valueColumns = (form: Form, screenColumns: number) => Math.max(4, screenColumns - 4 - labelColumns(form));

/** The choices of the selected row's project. Until they have been read there are none, never another project's. */
export function findChoices(state: ScreenState): Choices {
	const remembered = state.starting?.remembered;
	return remembered && remembered.project === selectedRow(state)?.project?.id ? remembered.choices : {};
}

/** Starts a field on the value of its last use, if it still offers that. */
export function prefill(field: Field, value: string | undefined): Field {
	if (value === undefined || value === field.value) return field;
	if (field.choices && !field.choices.includes(value)) return field;
	return {...field, value, caret: value.length, remembered: value};
}
