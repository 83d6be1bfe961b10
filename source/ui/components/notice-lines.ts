import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {truncate} from '../../text/width.js';
import {nameKeysInHint} from '../keys/hint-keys.js';
import {keyFor} from '../keys/keymap.js';
import {listMarked} from '../state/addressee.js';
import {isInTouch} from '../state/machines.js';
import type {Notice, ScreenState} from '../state/state.js';
import {wrap, wrapError} from '../state/wrap.js';
import {followNotice} from './followed-notice.js';
import {describeLostMachines} from './machine-words.js';
import type {Span, Tone} from './theme.js';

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
	for (const text of describeLostMachines(state.overview)) lines.push(oneLine(state, text, 'attention'));
	const marked = listMarked(state).length;
	if (marked > 0 && state.mode.kind === 'browse' && state.view !== 'projects') {
		const keys = `Press ${keyFor(state, 'message')} to send one line to all, or ${keyFor(state, 'clear')} to unmark`;
		lines.push(oneLine(state, `${marked} marked. ${keys}`));
	}
	const cutOff = sessions.filter(session => session.cutOff && isInTouch(session)).length;
	if (cutOff > 0) {
		const amount = count(cutOff, 'session was', 'sessions were');
		lines.push(oneLine(state, `${amount} cut off. Press ${keyFor(state, 'resumeAll')} to resume`, 'attention'));
	}
	return lines.length > 0 ? lines : [[]];
}

function failureLines({text, hint = ''}: Notice, width: number): Span[][] {
	const cause = wrapError(text, width);
	return [
		...cause.map((line): Span[] => [{text: line, tone: 'bad'}]),
		...wrap(hint, width).map(line => [{text: line}]),
	];
}

/** The lines above the footer: at least one, and as many as an error's cause and hint need. */
export function noticeLines(state: ScreenState): Span[][] {
	const {notice, size, undo} = state;
	if (!notice) return warningLines(state);
	if (notice.failed) return failureLines(nameKeysInHint(state, notice), size.columns - 2);
	if (notice.isWhyNot) return [oneLine(state, notice.text, 'attention')];

	const news = followNotice(state, notice);
	if (news)
		return 'failure' in news
			? failureLines(news.failure, size.columns - 2)
			: news.lines.map(({text, tone}) => oneLine(state, text, tone));
	const undoHint = notice.undoable && undo ? `. Press ${keyFor(state, 'undo')} to undo` : '';
	return [oneLine(state, notice.text + undoHint)];
}
