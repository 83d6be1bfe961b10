import {describeOfferState} from '../../features/share/text.js';
import type {OfferView} from '../../model/handoffs/offers.js';
import {clock} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import {hookOnlyWords} from '../../tracker/view-words.js';
import type {MessageView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import {type Row, sessionName} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {documentLines, handoffEntries} from './handoff-details.js';
import {describeMessage, describeProject, type Entry, outOfTouchEntries, shortPath} from './row-words.js';
import {sessionEntries} from './session-details.js';
import type {Span} from './theme.js';

const messageEntries = (message: MessageView, {overview, now}: ScreenState): Entry[] => [
	[
		'State',
		`${describeMessage(message).word} ${clock(message.settledAt ?? message.queuedAt, now)}`,
		describeMessage(message).mark.tone,
	],
	['Reason', message.reason, 'bad'],
	['In doubt', message.hookOnly && hookOnlyWords],
	['From', message.from],
	['To', sessionName(overview, message.to)],
	['Id', message.id, 'faint'],
	['Text', message.text],
];

const offerEntries = (offer: OfferView, state: ScreenState): Entry[] => [
	['Handoff', `untrusted; ${keyFor(state, 'enter')} shows what it holds`],
	['From', `${offer.sender}, ${clock(offer.sharedAt, state.now)}, on ${offer.remote}`],
	['State', describeOfferState(offer), 'attention'],
	['Goal', offer.goal],
	['Id', offer.id, 'faint'],
];

const labelWidth = 11;

function rowEntries(row: Row, state: ScreenState): Entry[] {
	const {session, handoff, message, project, summary} = row;
	if (row.offer) return offerEntries(row.offer, state);
	if (session) return sessionEntries(session, row, state);
	if (handoff) return handoffEntries(handoff, state);
	if (message) return messageEntries(message, state);
	return [
		['Folder', project && shortPath(project.root)],
		['Open', summary && describeProject(summary)],
		['Not landed', summary?.unlanded?.map(({branch}) => branch).join(', ')],
	];
}

/** At most `room` lines. An entry that is cut short says so. */
export function detailLines(row: Row, state: ScreenState, width: number, room: number): Span[][] {
	const lines: Span[][] = [];
	for (const [label, value, tone] of [...outOfTouchEntries(row, state.now), ...rowEntries(row, state)]) {
		const texts = value ? wrap(value, width - labelWidth) : [];
		const kept = texts.slice(0, room - lines.length);
		for (const [line, text] of kept.entries()) {
			const isCut = line === kept.length - 1 && kept.length < texts.length;
			lines.push([
				{text: (line === 0 ? label : '').padEnd(labelWidth), tone: 'faint'},
				{text: isCut ? `${truncate(text, width - labelWidth - 1).replace(/…$/, '')}…` : text, tone},
			]);
		}
	}
	if (!row.handoff || row.session) return lines;
	return [...lines, ...documentLines(row.handoff, state, width, room - lines.length)];
}
