import {stripVTControlCharacters} from 'node:util';
import {printable} from '../../text/printable.js';
import {truncate} from '../../text/width.js';
import type {HandoffView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import {isReadyToOpen, whyNotEdit} from '../keys/lists/handoffs.js';
import {wrapLine} from '../state/read-layout.js';
import {describeLine} from '../state/read-line.js';
import type {DocumentPreview} from '../state/reader.js';
import type {ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import type {Span, Tone} from './theme.js';

const labelWidth = 11;

/** A labelled fact, in at most two lines. */
function factLines(label: string, value: string, width: number, tone?: Tone): Span[][] {
	const [first = '', ...rest] = wrap(value, width - labelWidth);
	const texts = rest.length > 0 ? [first, truncate(rest.join(' '), width - labelWidth)] : [first];
	return texts.map((text, index) => [
		{text: (index === 0 ? label : '').padEnd(labelWidth), tone: 'faint'},
		{text, tone},
	]);
}

function verdictFact(verdict: DocumentPreview['verdict'], width: number): Span[][] {
	if (!verdict) return factLines('Verdict', 'checking…', width, 'faint');
	const {word, reasons, isSafe} = verdict;
	const text = reasons.length > 0 ? `${word}: ${reasons.join('; ')}` : word;
	return factLines('Verdict', text, width, isSafe ? undefined : 'bad');
}

function keyLine(handoff: HandoffView, state: ScreenState): Span[] {
	const words = {
		open: isReadyToOpen(handoff) ? 'open' : 'next steps',
		edit: whyNotEdit(handoff) ? undefined : 'edit',
		view: 'view all',
	};
	return Object.entries(words).flatMap(([name, word]): Span[] =>
		word
			? [
					{text: printable(keyFor(state, name)), tone: 'strong'},
					{text: ` ${word}  `, tone: 'faint'},
				]
			: [],
	);
}

/** Where there is little room, none goes to blank lines. */
function textLines(lines: string[], width: number, room: number): Span[][] {
	const rows: Span[][] = [];
	for (const line of lines) {
		if (rows.length >= room) break;
		if (room < 16 && stripVTControlCharacters(line).trim() === '') continue;
		rows.push(...wrapLine(line, width).map(({indent, text}) => [{text: ' '.repeat(indent) + text}]));
	}
	return rows;
}

/** What the detail pane shows of a handoff's document, below its facts. At most `room` lines. */
export function documentLines(handoff: HandoffView, state: ScreenState, width: number, room: number): Span[][] {
	if (!handoff.documentExists) return [];
	const document = state.document?.handoff === handoff.id ? state.document : undefined;
	const line = describeLine(state.overview, handoff.id);
	const head: Span[][] = [
		...(document?.failure
			? factLines('Not read', document.failure, width, 'bad')
			: verdictFact(document?.verdict, width)),
		...(line ? factLines('Line', line, width) : []),
		keyLine(handoff, state),
		[{text: '─'.repeat(width), tone: 'faint'}],
	];
	return [...head, ...textLines(document?.lines ?? [], width, room - head.length)].slice(0, Math.max(0, room));
}
