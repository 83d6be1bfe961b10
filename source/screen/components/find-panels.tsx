import {basename} from 'node:path';
import {Box} from 'ink';
import {splitWords} from '../../text/case-fold.js';
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {age} from '../../text/time.js';
import {fit, graphemes, textWidth, truncate} from '../../text/width.js';
import {findRanges, highlight} from '../reader/search.js';
import {currentFound, findChosen, nameMatch, searchKey} from '../state/find.js';
import type {Find, Found, ProjectMatch, ScreenState} from '../state/state.js';
import {Browser} from './browser.js';
import {Lines, Panel} from './panel.js';
import type {Span} from './theme.js';

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

function describeProgress(found: Found | undefined): string {
	if (found?.isDone) return (found.more ? 'the newest ' : '') + count(found.matches.length, 'match', 'matches');
	const read = found?.read;
	return read && read.total >= 2e6 ? `searched ${megabytes(read.done)} of ${megabytes(read.total)} MB` : 'searching…';
}

/** As much of a match's text as fits, starting a little before its first word if that would be cut off. */
function drawSnippet(whole: string, terms: string[], width: number): string {
	const {start = 0, end = 0} = findRanges(whole, terms)[0] ?? {};
	const lead = graphemes(whole.slice(0, start)).slice(-Math.ceil(width / 5));
	const fromWord = textWidth(whole.slice(0, end)) < width * 0.8 ? whole : `…${lead.join('')}${whole.slice(start)}`;
	const text = truncate(fromWord, width);
	return highlight({text, start: 0}, findRanges(text, terms));
}

function placeMatch(match: ProjectMatch, find: Find, state: ScreenState): string {
	const project = find.allProjects ? `${basename(match.project)}/` : '';
	return printable(project + nameMatch(match, state));
}

const describeTurn = ({handoff, turn}: ProjectMatch) => (handoff ? 'handoff' : `turn ${turn}`);

function matchLines(find: Find, matches: ProjectMatch[], state: ScreenState, height: number): Span[][] {
	const {columns} = state.size;
	const chosen = findChosen(find, state);
	const top = Math.max(0, (chosen ?? 0) - height + 1);
	const widest = (texts: string[]) => Math.max(...texts.map(textWidth));
	const nameWidth = Math.min(Math.floor(columns / 4), widest(matches.map(match => placeMatch(match, find, state))));
	const turnWidth = widest(matches.map(describeTurn));
	const terms = splitWords(find.field.value);
	return matches.slice(top, top + height).map((match, index) => {
		const isChosen = top + index === chosen;
		const name = `${isChosen ? '❯' : ' '} ${fit(placeMatch(match, find, state), nameWidth)}`;
		const when = `  ${describeTurn(match).padEnd(turnWidth)} ${(match.at > 0 ? age(match.at, state.now) : '').padStart(3)}  `;
		const room = Math.max(1, columns - 3 - textWidth(name + when));
		return [
			{text: name, tone: isChosen ? 'strong' : 'plain'},
			{text: when, tone: 'faint'},
			{text: drawSnippet(printable(match.text), terms, room)},
		];
	});
}

function listLines(find: Find, state: ScreenState, height: number): Span[][] {
	const found = currentFound(find);
	if (!found) return [];
	const problem = found.failure ?? found.warnings[0];
	const warning: Span[][] = problem ? [[{text: ` ${printable(problem)}`, tone: 'bad'}]] : [];
	if (found.matches.length > 0) return [...matchLines(find, found.matches, state, height - warning.length), ...warning];
	if (problem || !found.isDone) return warning;
	const hint = find.allProjects ? '' : ' Press ctrl+p to look in all projects.';
	return [[{text: ` Nothing holds all of those words.${hint}`, tone: 'faint'}]];
}

/** The rows whose names fit, and below them the matches in what was said. */
export function FindPanels({state, find, height}: {state: ScreenState; find: Find; height: number}) {
	if (searchKey(find) === undefined || height < 4) return <Browser state={state} />;
	// Two rows go to the borders between the panels.
	const room = height - 2;
	const treeHeight = Math.min(Math.max(3, state.rows.length), Math.floor(room / 2));
	const size = {...state.size, rows: state.size.rows - height + treeHeight};
	const top = Math.max(0, state.index - treeHeight + 1);
	// The screen has one cursor, so the tree shows none while it is on a match.
	const index = findChosen(find, state) === undefined ? state.index : -1;
	const title = find.allProjects ? 'Said in all projects' : 'Said in this project';
	const note = describeProgress(currentFound(find));
	return (
		<Box flexDirection="column">
			<Browser state={{...state, size, top, index}} />
			<Panel title={title} note={note} width={size.columns} height={room - treeHeight} padded={false}>
				<Lines lines={listLines(find, state, room - treeHeight)} />
			</Panel>
		</Box>
	);
}
