import {Text} from 'ink';
import {reveal} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {currentQuestion, isRequestGone, pickedChoice} from '../state/request.js';
import type {RequestDialog, ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {FieldValue} from './field-line.js';
import {Line, Lines, Panel} from './panel.js';
import {measureRequestPage, type RequestRow} from './request-layout.js';
import type {Span, Tone} from './theme.js';

type Props = {state: ScreenState; dialog: RequestDialog; width: number; height: number};

const tones: Record<RequestRow['kind'], Tone> = {
	label: 'strong',
	note: 'faint',
	text: 'plain',
	added: 'good',
	removed: 'bad',
	kept: 'plain',
	choice: 'plain',
	warning: 'attention',
};

function drawChoiceMark(dialog: RequestDialog, choice: number): string {
	const question = currentQuestion(dialog);
	const start = `${dialog.pick === choice ? '❯' : ' '} ${choice + 1}`.padEnd(5);
	if (!question?.multiSelect) return start;
	if (!question.options[choice]) return `${start}    `;
	return `${start}[${dialog.ticked.includes(choice) ? 'x' : ' '}] `;
}

function drawRow(dialog: RequestDialog, {kind, mark, text, choice, isFirst}: RequestRow): Span[] {
	if (kind === 'choice' && choice !== undefined) {
		const restingTone = dialog.readiness === 'new' ? 'faint' : 'plain';
		const tone = dialog.pick === choice ? 'strong' : restingTone;
		return [{text: (isFirst ? drawChoiceMark(dialog, choice) : mark) + text, tone}];
	}
	// A row that only goes on from the one above must not read as a line of its own.
	const shownMark = isFirst || mark === '' ? mark : `${mark.slice(0, -2)}… `;
	const pieces = text.split(/(‹U\+[0-9A-F]+›)/);
	return [
		{text: shownMark, tone: kind === 'text' ? 'faint' : tones[kind]},
		...pieces.map((piece, index): Span => ({text: piece, tone: index % 2 === 1 ? 'attention' : tones[kind]})),
	];
}

function describeRest(
	dialog: RequestDialog,
	{below, top, shown, isAllSeen}: ReturnType<typeof measureRequestPage>,
): Span[] {
	const picked = pickedChoice(dialog);
	const isPickInSight = shown.some(({kind, choice}) => kind === 'choice' && choice === dialog.pick);
	const spans: Span[] = picked && !isPickInSight ? [{text: `❯ ${reveal(picked.label)}  `, tone: 'strong'}] : [];
	if (below === 0) return top > 0 ? [...spans, {text: `${count(top, 'line')} above`, tone: 'faint'}] : spans;
	const more = `${count(below, 'more line')} below`;
	if (isAllSeen) return [...spans, {text: more, tone: 'faint'}];
	const advice = currentQuestion(dialog) ? 'Read to the end to choose' : 'Read to the end to allow; 2 or 3 denies';
	return [...spans, {text: `${more}. ${advice}`, tone: 'attention'}];
}

function listGoneLines({name, session}: RequestDialog, {overview}: ScreenState): string[] {
	const hasAnother = overview.sessions.some(({id, request}) => id === session && request);
	const gone = [
		'This request is no longer open: it was settled elsewhere, or withdrawn.',
		'Nothing was answered here.',
	];
	return hasAnother ? [...gone, '', `${name} has another request. Go back to open that one.`] : gone;
}

export function RequestPanel({state, dialog, width, height}: Props) {
	const frame = {title: `${dialog.name} · ${reveal(dialog.request.tool)}`, width, height};
	if (isRequestGone(dialog, state)) {
		const lines = listGoneLines(dialog, state).flatMap(line => wrap(line, width - 4));
		return (
			<Panel {...frame}>
				<Lines lines={lines.map(text => [{text}])} />
			</Panel>
		);
	}
	const page = measureRequestPage(dialog, width, height);
	const {field} = dialog;
	return (
		<Panel {...frame}>
			<Lines lines={page.shown.map(row => drawRow(dialog, row))} />
			{field ? (
				<Text>
					<Text bold>{field.label}: </Text>
					<FieldValue field={field} focused width={width - 6 - field.label.length} />
				</Text>
			) : (
				<Line spans={describeRest(dialog, page)} />
			)}
		</Panel>
	);
}
