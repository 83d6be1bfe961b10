import chalk from 'chalk';
import type {ProjectApi} from '../../api/project-api.js';
import {printable, printableLines} from '../../text/printable.js';
import {verdictLines} from '../../wording/verdict.js';
import type {ReadingIntent} from '../state/intents/reading.js';
import {openReader} from '../state/reader.js';
import {type Intent, type StatePatch, say} from '../state/state.js';
import {judge} from './documents.js';

const mostLines = 20_000;
const longestLine = 1000;

function colourLine(line: string): string {
	if (/^(diff --git|new file, not added|Not committed|Committed since)/.test(line)) return chalk.bold(line);
	if (/^(@@|index |--- |\+\+\+ )/.test(line)) return chalk.dim(line);
	if (process.env.NO_COLOR) return line;
	if (line.startsWith('+')) return chalk.green(line);
	return line.startsWith('-') ? chalk.red(line) : line;
}

const trimLine = (line: string) =>
	line.length > longestLine ? `${line.slice(0, longestLine)}…` : line.replace(/\r$/, '');

async function viewDiff(api: ProjectApi, session: string): Promise<StatePatch> {
	const {name, uncommitted, committed} = await api.call('readDiff', {session});
	const patch = [
		...(uncommitted.length > 0 ? ['Not committed:', ...uncommitted, ''] : []),
		...(committed ? [`Committed since ${committed.base}:`, ...committed.lines] : []),
	];
	if (patch.length === 0) return say('No changes');
	const lines = patch
		.slice(0, mostLines)
		.flatMap(line => printableLines(trimLine(line)))
		.map(colourLine);
	if (patch.length > mostLines) lines.push('… `forkline diff --committed` prints the rest');
	return openReader(`Changes of ${name}`, lines);
}

async function viewDocument(api: ProjectApi, handoff: string): Promise<StatePatch> {
	const {renderDocument} = await import('../../wording/document.js');
	const {status, verdicts} = await judge(api, handoff);
	const text = await api.call('readDocument', {handoff});
	const lines = [...verdictLines(status).map(printable), '', ...renderDocument(text)];
	return {verdicts, ...openReader(status.task, lines)};
}

const types = ['diff', 'view'];

export const isReadingIntent = (intent: Intent): intent is ReadingIntent => types.includes(intent.type);

export function performReading(api: ProjectApi, intent: ReadingIntent): Promise<StatePatch> {
	return intent.type === 'diff' ? viewDiff(api, intent.session) : viewDocument(api, intent.handoff);
}
