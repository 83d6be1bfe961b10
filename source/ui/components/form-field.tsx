import {Text} from 'ink';
import type {ReactNode} from 'react';
import {printable} from '../../text/printable.js';
import {fit, textWidth} from '../../text/width.js';
import type {Field} from '../state/field.js';
import {layOutField} from '../state/field-rows.js';
import {FieldRowText, FieldValue} from './field-line.js';
import {styleSpan} from './theme.js';

export type FieldRoom = {labelWidth: number; width: number; mostRows: number};

/** The rows around the caret's, as many as fit. An ellipsis in the margin says that there are more above or below. */
function drawWrapped(field: Field, focused: boolean, {width, mostRows}: FieldRoom) {
	const {rows, caretRow} = layOutField(field, width);
	const first = Math.max(0, Math.min(caretRow - Math.floor(mostRows / 2), rows.length - mostRows));
	const shown = rows.slice(first, first + mostRows);
	return shown.map(({start, text}, index) => {
		const caret = focused && first + index === caretRow ? field.caret - start : undefined;
		const hasMoreAbove = index === 0 && first > 0;
		const hasMoreBelow = index === shown.length - 1 && first + shown.length < rows.length;
		const margin = hasMoreAbove || hasMoreBelow ? '…' : ' ';
		return {margin, value: <FieldRowText text={text} caret={caret} />};
	});
}

function drawValue(field: Field, focused: boolean, width: number): ReactNode {
	const {value, remembered, placeholder = ''} = field;
	if (value === remembered && !focused) return styleSpan({text: printable(value), tone: 'attention'});
	if (value !== '' || !focused) return <FieldValue field={field} focused={focused} width={width} />;
	return (
		<Text dimColor>
			<FieldRowText text={placeholder} caret={0} />
		</Text>
	);
}

/** A choice that comes from the form's last use stands out, and says so. */
function drawOneLine(field: Field, focused: boolean, width: number): ReactNode {
	const isRemembered = field.value === field.remembered;
	const remark = [isRemembered && 'as last time', field.toggleKey && `${field.toggleKey} changes`]
		.filter(Boolean)
		.join(', ');
	const hasRoom = textWidth(field.value) + remark.length + 6 <= width;
	return (
		<>
			{drawValue(field, focused, width)}
			{remark && hasRoom && styleSpan({text: `  ${remark}`, tone: 'faint'})}
		</>
	);
}

/** One element for each line that the field takes. */
export function drawField(field: Field, focused: boolean, room: FieldRoom): ReactNode[] {
	const isWrapped = field.wraps && field.value !== '';
	const rows = isWrapped
		? drawWrapped(field, focused, room)
		: [{margin: ' ', value: drawOneLine(field, focused, room.width)}];
	return rows.map(({margin, value}, index) => (
		<Text key={`${field.name} ${index}`} wrap="truncate">
			<Text bold={focused}>{fit(index === 0 ? `${focused ? '❯' : ' '} ${field.label}` : '', room.labelWidth - 1)}</Text>
			<Text dimColor>{margin}</Text>
			{value}
		</Text>
	));
}
