import {Box, Text} from 'ink';
import {statusWords} from '../../model/sessions/status.js';
import {printable} from '../../text/printable.js';
import {fit, textWidth} from '../../text/width.js';
import {type Hint, listFooterHints} from '../keys/dispatch.js';
import type {ScreenState} from '../state/state.js';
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

/** Keeps the hints that fit on one line. Help is the last to go, since it shows all the others. */
function fitHints(all: Hint[], columns: number): Hint[] {
	const hints = [...all];
	const measure = () => textWidth(hints.map(({keys, word}) => ` ${keys} ${word}`).join(' '));
	while (hints.length > 1 && measure() > columns) {
		const last = hints.findLastIndex(({word}) => word !== 'help');
		hints.splice(last, 1);
	}
	return hints;
}

export function Footer({state, notice}: {state: ScreenState; notice: Span[][]}) {
	const hints = fitHints(listFooterHints(state), state.size.columns);
	const spans = hints.flatMap(({keys, word}, index): Span[] => [
		{text: index > 0 ? `  ${keys}` : keys, tone: 'strong'},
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
