import {Box, Text} from 'ink';
import type {ReactNode} from 'react';
import {printable} from '../../text/printable.js';
import {fit, textWidth, truncate} from '../../text/width.js';
import {nameKeysInHint} from '../keys/hint-keys.js';
import {type Field, layOutField} from '../state/field.js';
import {labelColumns, listShownFields, valueColumns} from '../state/form.js';
import {listCompletions} from '../state/mention.js';
import {choosePlacement} from '../state/panes.js';
import {bodyHeight, type Form, type ScreenState, selectedRow} from '../state/state.js';
import {wrap, wrapError} from '../state/wrap.js';
import {Browser} from './browser.js';
import {FieldRowText, FieldValue} from './field-line.js';
import {Line, Lines, Panel} from './panel.js';
import {type Span, styleSpan, type Tone} from './theme.js';

type FieldRoom = {labelWidth: number; width: number; mostRows: number};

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
function drawField(field: Field, focused: boolean, room: FieldRoom): ReactNode[] {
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
function drawFormLines(state: ScreenState, form: Form, height: number): ReactNode[] {
	const {columns} = state.size;
	const files = listCompletions(form).map((path, index): Span[] => [
		index === (form.pick ?? 0)
			? {text: `  ❯ ${printable(path)}`, tone: 'strong'}
			: {text: `    ${printable(path)}`, tone: 'faint'},
	]);
	const problem = [...listProblemLines(state, form), ...files].slice(0, height - 1);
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

const borders = 2;

/** Under this height the form has the screen to itself. */
const leastHeightForBoth = 11;

/** The list keeps a third of the height, however much is typed. */
const leastListHeight = (height: number) => Math.floor(height / 3);

/** The same state on a screen with fewer rows, scrolled so that the selection stays in sight. */
function shorten(state: ScreenState, lostRows: number): ScreenState {
	const size = {...state.size, rows: state.size.rows - lostRows};
	return {...state, size, top: Math.max(state.top, state.index - bodyHeight({size}) + 1)};
}

/** Where there is no room for the detail pane, the selected session's last reply gets two lines of its own. */
function listReplyLines(state: ScreenState): Span[][] {
	const {preview, size} = state;
	const reply = preview?.session === selectedRow(state)?.id ? preview?.lastReply : undefined;
	if (!reply || choosePlacement(state) !== 'none') return [];
	const label = '  Last reply ';
	const columns = size.columns - label.length - 2;
	const [first = '', ...rest] = wrap(reply, columns);
	const firstLine: Span[] = [{text: label, tone: 'faint'}, {text: first}];
	if (rest.length === 0) return [firstLine];
	return [firstLine, [{text: ' '.repeat(label.length) + truncate(rest.join(' '), columns)}]];
}

export function FormOverList({state, form}: {state: ScreenState; form: Form}) {
	const height = bodyHeight(state);
	const showsList = height >= leastHeightForBoth;
	const lines = drawFormLines(state, form, showsList ? height - leastListHeight(height) - borders : height);
	const above = shorten(state, lines.length + borders);
	const reply = showsList ? listReplyLines(above) : [];
	return (
		<Box flexDirection="column">
			{showsList && <Browser state={shorten(above, reply.length)} />}
			<Lines lines={reply} />
			<Panel title={form.title} width={state.size.columns} height={showsList ? lines.length : height}>
				{lines}
			</Panel>
		</Box>
	);
}
