import type {ReactNode} from 'react';
import {nameKeysInHint} from '../keys/hint-keys.js';
import {type Form, labelColumns, listShownFields, valueColumns} from '../state/form.js';
import type {ScreenState} from '../state/state.js';
import {wrapError} from '../state/wrap.js';
import {drawField} from './form-field.js';
import {Line} from './line.js';
import type {Span, Tone} from './theme.js';

const drawLines = (name: string, lines: Span[][]) =>
	lines.map((spans, index) => <Line key={`${name} ${index}`} spans={spans} />);

const wrapInTone = (text: string | undefined, columns: number, tone?: Tone): Span[][] =>
	text ? wrapError(text, columns).map(line => [{text: line, tone}]) : [];

function listProblemLines(state: ScreenState, {error}: Form): Span[][] {
	if (!error) return [];
	const columns = state.size.columns - 4;
	const {text, hint} = nameKeysInHint(state, error);
	return [...wrapInTone(text, columns, 'bad'), ...wrapInTone(hint, columns)];
}

/** The lines inside a form's frame, at most `height`. The focused field and an error are the last to give way. */
export function drawFormLines(state: ScreenState, form: Form, height: number): ReactNode[] {
	const {columns} = state.size;
	const problem = listProblemLines(state, form).slice(0, height - 1);
	const note = wrapInTone(form.note, columns - 4, 'attention').slice(0, Math.min(3, height - problem.length - 1));
	const room = height - problem.length - note.length;

	const fields = listShownFields(form);
	const focus = fields.findIndex(({name}) => name === form.fields[form.focus]?.name);
	const mostRows = Math.min(10, room, Math.max(3, room - fields.length + 1));
	const fieldRoom = {labelWidth: labelColumns(form), width: valueColumns(form, columns), mostRows};
	const drawn = fields.map((field, index) => drawField(field, index === focus, fieldRoom));
	const first = Math.max(0, drawn.slice(0, focus + 1).flat().length - room);
	const fieldLines = drawn.flat().slice(first, first + room);

	return [...drawLines('note', note), ...fieldLines, ...drawLines('problem', problem)];
}
