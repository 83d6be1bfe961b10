import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {truncate} from '../../text/width.js';
import {keyFor} from '../keys/keymap.js';
import {sessionName} from '../state/rows.js';
import type {Notice, ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {marks, type Span, type Tone} from './theme.js';

const oneLine = ({size}: ScreenState, text: string, tone?: Tone): Span[] => [
	{text: truncate(printable(text), size.columns - 2), tone},
];

/** Warnings that last as long as their cause. They show whenever there is no notice. */
function warningLines(state: ScreenState): Span[][] {
	const {listingFailure, sessions} = state.overview;
	const lines: Span[][] = [];
	if (listingFailure) {
		lines.push(
			oneLine(state, `Could not list the running sessions: ${listingFailure}`, 'bad'),
			oneLine(state, 'Some may be missing here, and a status may be old'),
		);
	}
	const cutOff = sessions.filter(session => session.cutOff).length;
	if (cutOff > 0) {
		const amount = count(cutOff, 'session was', 'sessions were');
		lines.push(oneLine(state, `${amount} cut off. Press ${keyFor(state, 'resumeAll')} to resume`, 'attention'));
	}
	return lines.length > 0 ? lines : [[]];
}

function failureLines({text, hint = ''}: Notice, width: number): Span[][] {
	const cause = wrap(text, width).slice(0, 3);
	return [
		...cause.map((line): Span[] => [{text: line, tone: 'bad'}]),
		...wrap(hint, width).map(line => [{text: line}]),
	];
}

/** The lines above the footer: at least one, and as many as an error's cause and hint need. */
export function noticeLines(state: ScreenState): Span[][] {
	const {notice, overview, size, undo} = state;
	if (!notice) return warningLines(state);
	if (notice.failed) return failureLines(notice, size.columns - 2);
	if (notice.isWhyNot) return [oneLine(state, notice.text, 'attention')];

	const message = overview.messages.findLast(({id}) => id === notice.follows?.message);
	if (message) {
		const outcome = message.reason ? `${message.state}, ${message.reason}` : message.state;
		return [oneLine(state, `Message to ${sessionName(overview, message.to)}: ${outcome}`, marks[message.state].tone)];
	}
	const undoHint = notice.undoable && undo ? `. Press ${keyFor(state, 'undo')} to undo` : '';
	return [oneLine(state, notice.text + undoHint)];
}
