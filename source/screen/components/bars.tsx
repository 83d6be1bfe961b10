import {basename} from 'node:path';
import {Box, Text} from 'ink';
import {printable} from '../../text/printable.js';
import {fit, textWidth, truncate} from '../../text/width.js';
import {keyFor} from '../keys/keymap.js';
import {type Hint, listFooterHints} from '../keys/table.js';
import {isInTouch} from '../state/machines.js';
import {countWants, describeQueueEntry, findNextInQueue, type QueueEntry, readQueue} from '../state/queue.js';
import {type ScreenState, selectedRow} from '../state/state.js';
import {FieldValue} from './field-line.js';
import {Line, Lines} from './panel.js';
import {marks, type Span} from './theme.js';

const joinSpans = (spans: Span[], joint: string) =>
	spans.flatMap((span, index): Span[] => (index > 0 ? [{text: joint, tone: 'faint'}, span] : [span]));

const measureSpans = (spans: Span[]) => textWidth(spans.map(({text}) => text).join(''));

const wantSpans = (queue: QueueEntry[]) =>
	countWants(queue).map(({want, text}): Span => ({text, tone: marks[want].tone}));

/** The counts of this project and of the others, in ever shorter forms. */
function listHeaderForms(state: ScreenState): Span[][] {
	const queue = readQueue(state);
	const own = wantSpans(queue.filter(({project}) => !project));
	const others = queue.filter(({project}) => project);
	const working = state.overview.sessions.filter(each => each.status === 'working' && isInTouch(each)).length;
	const withWorking: Span[] = working > 0 ? [...own, {text: `${working} working`, tone: 'busy'}] : own;
	const byProject = [...new Set(others.map(({project}) => project?.root ?? ''))].flatMap((root): Span[] => [
		{text: `   ${printable(basename(root))}: `},
		...joinSpans(wantSpans(others.filter(({project}) => project?.root === root)), ' · '),
	]);
	const inAll = others
		.slice(0, 1)
		.map(({want}): Span => ({text: `   ${others.length} elsewhere`, tone: marks[want].tone}));
	return [
		[...joinSpans(withWorking, ' · '), ...byProject],
		[...joinSpans(own, ' · '), ...byProject],
		[...joinSpans(own, ' · '), ...inAll],
		wantSpans(queue).slice(0, 1),
	];
}

/** The project's name keeps this much room. */
const shortestTitle = 14;

export function Header({state}: {state: ScreenState}) {
	const width = state.size.columns - 10;
	const forms = listHeaderForms(state);
	const counts = forms.find(form => measureSpans(form) <= width - shortestTitle) ?? forms.at(-1) ?? [];
	const title = fit(printable(` · ${state.title}`), width - measureSpans(counts));
	return <Line spans={[{text: ' forkline', tone: 'strong'}, {text: title}, ...counts]} />;
}

/** The last line of the notice names the next session that wants the user. */
export function nextInQueueLine(state: ScreenState): Span[] {
	const next = state.mode.kind === 'browse' ? findNextInQueue(state) : undefined;
	if (!next || next.session.id === selectedRow(state)?.id) return [];
	const {activity} = next.session;
	const key = `  ${keyFor(state, 'nextWaiting')} goes there`;
	const text = printable(`${describeQueueEntry(next)}${activity ? `: ${activity}` : ''}`);
	return [
		{text: truncate(text, state.size.columns - 2 - textWidth(key)), tone: marks[next.want].tone},
		{text: key, tone: 'faint'},
	];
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
