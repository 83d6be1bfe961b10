import {Text} from 'ink';
import type {Form} from '../state/form.js';
import {wrap} from '../state/wrap.js';
import {FieldValue} from './field-line.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';
import type {Span} from './theme.js';

export function FormDialog({form, width, height}: {form: Form; width: number; height: number}) {
	const {fields, focus, note, error} = form;
	const labelWidth = Math.max(...fields.map(({label}) => label.length)) + 4;
	const problem: Span[][] = error
		? [
				[],
				...wrap(error.text, width - 4).map(text => [{text, tone: 'bad'} as const]),
				...wrap(error.hint ?? '', width - 4).map(text => [{text}]),
			]
		: [];
	const noteLines: Span[][] = note ? [...wrap(note, width - 4), ''].map(text => [{text, tone: 'attention'}]) : [];
	// In a short terminal the note gives way, so that the focused field stays in sight.
	const shownNote = noteLines.slice(0, Math.max(0, height - problem.length - 1));
	const room = Math.max(1, height - problem.length - shownNote.length);
	const first = Math.max(0, focus - room + 1);
	return (
		<Panel title={form.title} width={width} height={height}>
			<Lines lines={shownNote} />
			{fields.slice(first, first + room).map(field => (
				<Text key={field.name} wrap="truncate">
					<Text bold={field === fields[focus]}>
						{`${field === fields[focus] ? '❯' : ' '} ${field.label}`.padEnd(labelWidth)}
					</Text>
					<FieldValue field={field} focused={field === fields[focus]} width={width - 4 - labelWidth} />
				</Text>
			))}
			<Lines lines={problem} />
		</Panel>
	);
}
