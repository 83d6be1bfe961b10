import {Text} from 'ink';
import {printable} from '../../text/printable.js';
import {graphemes, textWidth, truncate} from '../../text/width.js';
import type {Field} from '../state/field.js';

/** The end of `text` that fits. */
function tail(text: string, columns: number): string {
	if (textWidth(text) <= columns) return text;
	const parts = graphemes(text);
	let kept = '';
	while (parts.length > 0 && textWidth(parts.at(-1) + kept) < columns) kept = parts.pop() + kept;
	return `…${kept}`;
}

/** A field's value on one line, scrolled so that the caret is in sight. */
export function FieldValue({field, focused, width}: {field: Field; focused: boolean; width: number}) {
	const {value, caret, placeholder = '', choices} = field;
	if (choices) return <Text bold={focused}>{truncate(focused ? `‹ ${value} ›` : value, width)}</Text>;
	if (!focused) return <Text dimColor={value === ''}>{truncate(printable(value) || placeholder, width)}</Text>;
	const before = tail(printable(value.slice(0, caret).slice(-8 * width)), width - 2);
	const [under = ' ', ...after] = graphemes(
		printable(value.slice(caret, caret + 8 * width)) || (value === '' ? ` ${placeholder}` : ''),
	);
	return (
		<Text>
			{before}
			<Text inverse>{under}</Text>
			<Text dimColor={value === ''}>{truncate(after.join(''), width - textWidth(before + under))}</Text>
		</Text>
	);
}

/** One row of a wrapping field. `caret` is an offset into the row's text, if the caret is in this row. */
export function FieldRowText({text, caret}: {text: string; caret?: number}) {
	if (caret === undefined) return <Text>{printable(text)}</Text>;
	const [under = ' ', ...after] = graphemes(printable(text.slice(caret)));
	return (
		<Text>
			{printable(text.slice(0, caret))}
			<Text inverse>{under}</Text>
			{after.join('')}
		</Text>
	);
}
