import type {Choices} from '../../store/choices.js';
import type {Field} from './field.js';
import {type ScreenState, selectedRow} from './state.js';

/** The choices of the selected row's project. Until they have been read there are none, never another project's. */
export function findChoices(state: ScreenState): Choices {
	const remembered = state.starting?.remembered;
	return remembered && remembered.project === selectedRow(state)?.project?.id ? remembered.choices : {};
}

/** Starts a field on the value of its last use, if it still offers that. */
export function recall(field: Field, value: string | undefined): Field {
	if (value === undefined || value === field.value) return field;
	if (field.choices && !field.choices.includes(value)) return field;
	return {...field, value, caret: value.length, remembered: value};
}
