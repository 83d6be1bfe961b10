import type {Field} from './field.js';
import type {Intent, Notice, StatePatch} from './state.js';

export type Form = {
	kind: 'form';
	title: string;
	/** What the user should know before filling it in. */
	note?: string;
	fields: Field[];
	focus: number;
	/** May throw a ForklineError, which the form then shows. */
	submit: (value: (field: string) => string) => Intent;
	error?: Notice;
};

export const openForm = (form: Pick<Form, 'title' | 'note' | 'fields' | 'submit'>): StatePatch => ({
	mode: {kind: 'form', focus: 0, ...form},
});

export type StartingState = {marked?: readonly string[]};

export type Followed = {message: string};
