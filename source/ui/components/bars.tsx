import {Box, Text} from 'ink';
import {statusWords} from '../../model/sessions/status.js';
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {fit, textWidth, truncate} from '../../text/width.js';
import {footerHints, keyFor} from '../keys/keymap.js';
import {sessionNamed} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {FieldValue} from './field-line.js';
import {Line, Lines} from './line.js';
import {marks, type Span} from './theme.js';

export function Header({state}: {state: ScreenState}) {
	const counts = (['waiting', 'working'] as const)
		.map(status => ({status, amount: state.overview.sessions.filter(session => session.status === status).length}))
		.filter(({amount}) => amount > 0)
		.map(({status, amount}, index) => ({
			text: `${index > 0 ? ' · ' : ''}${amount} ${statusWords[status]}`,
			tone: marks[status].tone,
		}));
	const room = state.size.columns - 10 - textWidth(counts.map(({text}) => text).join(''));
	return (
		<Line spans={[{text: ' forkline', tone: 'strong'}, {text: fit(printable(` · ${state.title}`), room)}, ...counts]} />
	);
}

/** An error takes as many lines as its cause and hint need. */
export function noticeLines(state: ScreenState): Span[][] {
	const {notice, overview, size, undo} = state;
	if (!notice) {
		const cutOff = overview.sessions.filter(session => session.cutOff).length;
		return [
			cutOff > 0
				? [
						{
							text: `${count(cutOff, 'session was', 'sessions were')} cut off. Press ${keyFor(state, 'resumeAll')} to resume`,
							tone: 'attention',
						},
					]
				: [],
		];
	}
	const message = overview.messages.findLast(({id}) => id === notice.message);
	if (message) {
		const text = `Message to ${sessionNamed(overview, message.to)}: ${message.state}${message.reason ? `, ${message.reason}` : ''}`;
		return [[{text: truncate(printable(text), size.columns - 2), tone: marks[message.state].tone}]];
	}
	if (!notice.failed)
		return [
			[
				{
					text: truncate(
						printable(notice.text + (notice.undoable && undo ? `. Press ${keyFor(state, 'undo')} to undo` : '')),
						size.columns - 2,
					),
				},
			],
		];
	const cause = wrap(notice.text, size.columns - 2).slice(0, 3);
	return [
		...cause.map(text => [{text, tone: 'bad'} as const]),
		...wrap(notice.hint ?? '', size.columns - 2).map(text => [{text}]),
	];
}

function hintsOf(state: ScreenState): [string, string][] {
	const {mode} = state;
	if (mode.kind === 'find')
		return [
			['enter', 'keep'],
			['esc', 'clear'],
		];
	if (mode.kind === 'menu')
		return [
			['j k', 'move'],
			['enter', 'choose'],
			['esc', 'back'],
		];
	if (mode.kind === 'reader')
		return [
			['j k', 'scroll'],
			['space', 'page'],
			['esc', 'back'],
		];
	if (mode.kind !== 'form')
		return mode.kind === 'preview' ? [['esc', 'back'], ...footerHints(state)] : footerHints(state);
	const hints: [string, string][] = [
		['enter', 'done'],
		['esc', 'cancel'],
	];
	if (mode.fields.length > 1) hints.push(['tab', 'next field']);
	return mode.fields[mode.focus]?.choices ? [...hints, ['← →', 'change']] : hints;
}

export function Footer({state, notice}: {state: ScreenState; notice: Span[][]}) {
	const hints = hintsOf(state);
	// Help is the last hint to go, since it shows all the others.
	while (hints.length > 1 && textWidth(hints.flat().join(' ')) + hints.length > state.size.columns) {
		hints.splice(
			hints.findLastIndex(([, word]) => word !== 'help'),
			1,
		);
	}
	const spans = hints.flatMap(([key, word], index): Span[] => [
		{text: `${index > 0 ? '  ' : ''}${key}`, tone: 'strong'},
		{text: ` ${word}`, tone: 'faint'},
	]);
	return (
		<Box flexDirection="column" paddingLeft={1}>
			{state.mode.kind === 'find' ? (
				<Text>
					Find <FieldValue field={state.mode.field} focused width={state.size.columns - 8} />
				</Text>
			) : (
				<Lines lines={notice} />
			)}
			<Line spans={spans} />
		</Box>
	);
}
