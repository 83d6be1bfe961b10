import type {Choices} from '../../store/choices.js';
import type {Field, ReadValue} from './field.js';
import type {Intent, Notice, StatePatch} from './state.js';

export type Form = {
	kind: 'form';
	title: string;
	/** What the user should know before filling it in. */
	note?: string;

	fields: Field[];
	/** An index into `fields`, always of one that applies. */
	focus: number;
	/** May throw a ForklineError, which the form then shows. */
	submit: (value: ReadValue) => Intent;
	/** Submitting it uses up the marks. */
	clearsMarks?: boolean;
	error?: Notice;
};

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
	fields: form.fields.map(field => (field.name === changed.name ? changed : field)),
});

/** The columns before a field's value: the cursor, the longest label and a gap. Hidden fields count, so nothing jumps. */
export const labelColumns = ({fields}: Form) => Math.max(...fields.map(({label}) => label.length)) + 4;

export const valueColumns = (form: Form, screenColumns: number) => Math.max(4, screenColumns - 4 - labelColumns(form));

export type StartingState = {
	marked?: readonly string[];
	/** What was last chosen in the forms of the selected row's project. Only in the Projects view is that one named. */
	remembered?: {project?: string; choices: Choices};
};

/** What came of sending a line to one session: a message that was queued, or the cause of a refusal. */
export type Sending = {to: string; message: string} | {to: string; refusal: string};

/** `opens` says that the handoff's receiver is to start with no further key. */
export type Followed = {sendings: Sending[]} | {session: string} | {handoff: string; opens: boolean};
