// What the detail pane says of a handoff.

import {stripVTControlCharacters} from 'node:util';
import {isReadyToOpen, stateWord, whyNotEdit} from '../../features/handoffs/keys.js';
import type {Overview} from '../../features/overview/overview.js';
import {printable} from '../../text/printable.js';
import {clock} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import {describeSharing, describeUsage, handoffProgress, hookOnlyWords} from '../../tracker/view-words.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import {wrapLine} from '../reader/layout.js';
import {sessionName} from '../state/rows.js';
import type {DocumentPreview, ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {type Entry, nameEnd} from './row-words.js';
import {marks, type Span, type Tone} from './theme.js';

function documentEntry({documentExists}: HandoffView, isGone: boolean): Entry {
	if (documentExists) return ['Document', '✓ exists', 'good'];
	return isGone ? ['Document', '✗ gone', 'bad'] : ['Document', '✗ not written yet', 'faint'];
}

/** A receiver should have had its line once it has come to rest, and the line of another says nothing of its own. */
const isOverdue = ({firstLineDelivered}: HandoffView, {status}: SessionView) =>
	firstLineDelivered || (status !== 'starting' && status !== 'working');

/** The two facts, where the delivery has failed or is in doubt. On a receiver's row, the receipt is that receiver's own. */
function deliveryEntries(handoff: HandoffView, now: number, receiver?: SessionView): Entry[] {
	const receipt = receiver ? handoff.receipts[receiver.id] : Object.values(handoff.receipts)[0];
	const isHookOnly = receiver ? handoff.hookOnlyReceivers?.includes(receiver.id) : handoff.hookOnly;
	const isGone = !handoff.documentExists && (handoff.firstLineDelivered || handoff.generation !== null);
	const hasFailed = isGone || handoff.failure;
	const document = documentEntry(handoff, isGone);
	if (receipt) {
		const words = `✓ delivered ${clock(receipt, now)}${isHookOnly ? `; ${hookOnlyWords}` : ''}`;
		return hasFailed || isHookOnly ? [document, ['First line', words, 'good']] : [];
	}
	if (handoff.unconfirmed || receiver?.agentLacks.includes('status'))
		return [document, ['First line', '? unconfirmed', 'faint']];
	const isLate = receiver && isOverdue(handoff, receiver);
	return hasFailed || isLate ? [document, ['First line', '✗ not delivered', 'faint']] : [];
}

/** The handoff's state, then what stands in its way. */
export function factEntries(handoff: HandoffView, {now, verdicts}: ScreenState, receiver?: SessionView): Entry[] {
	const judged = verdicts[handoff.id];
	return [
		['Handoff', `${stateWord(handoff)}${handoff.archived ? ', archived' : ''}`, marks[handoff.state].tone],
		['Shared', describeSharing(handoff) ?? (handoff.sharedBy && `by ${handoff.sharedBy}`)],
		...deliveryEntries(handoff, now, receiver),
		// A handoff's own row has its verdict with its document.
		['Verdict', receiver && judged && `${judged.verdict}, at ${clock(judged.at, now)}`],
		[handoff.carrying ? 'On its way' : 'Fork', handoffProgress(handoff, now), 'busy'],
		['Failed', handoff.failure, 'bad'],
		['Then', handoff.sourceStop && `the old session: ${handoff.sourceStop}`],
	];
}

export const forkEntries = (handoff: HandoffView): Entry[] => [
	['Goal', handoff.goal],
	['Fork used', describeUsage(handoff)],
];

function nameSource({source, cameFrom}: HandoffView, {overview}: ScreenState): string {
	if (cameFrom && !overview.sessions.some(({id}) => id === source)) return nameEnd(cameFrom) ?? '';
	return source ? sessionName(overview, source) : 'outside';
}

export const handoffEntries = (handoff: HandoffView, state: ScreenState): Entry[] => [
	...factEntries(handoff, state),
	...forkEntries(handoff),
	['From', `${nameSource(handoff, state)}, ${clock(handoff.createdAt, state.now)}`],
	['Sent to', nameEnd(handoff.sentTo)],
	['Opened as', handoff.receivers.map(id => sessionName(state.overview, id)).join(', ')],
];

const mostBefore = 3;

/** A handoff's place among those before and right after it; nothing if it is alone on its line. */
export function describeLine({handoffs}: Overview, id: string): string | undefined {
	const byId = new Map(handoffs.map(handoff => [handoff.id, handoff]));
	const findPrevious = (handoff?: HandoffView) => (handoff?.previous ? byId.get(handoff.previous) : undefined);
	const before: string[] = [];
	// Each handoff is newer than the one before it, so this ends.
	for (let each = findPrevious(byId.get(id)); each; each = findPrevious(each)) before.unshift(each.task);
	const after = handoffs.filter(({previous}) => previous === id).map(({task}) => task);
	if (before.length === 0 && after.length === 0) return undefined;
	const leftOut = before.length > mostBefore ? [`${before.length - mostBefore} earlier`] : [];
	const next = after.length > 0 ? [after.join(', ')] : [];
	return [...leftOut, ...before.slice(-mostBefore), 'this', ...next].join(' → ');
}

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
		...(line ? factLines('History', line, width) : []),
		keyLine(handoff, state),
		[{text: '─'.repeat(width), tone: 'faint'}],
	];
	return [...head, ...textLines(document?.lines ?? [], width, room - head.length)].slice(0, Math.max(0, room));
}
