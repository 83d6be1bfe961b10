import chalk from 'chalk';
import type {ProjectApi} from '../../api/project-api.js';
import {printableLines} from '../../text/printable.js';
import {askQuestion, openReader} from '../state/dialogs.js';
import {type IntentNamed, type StatePatch, say} from '../state/state.js';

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

export async function viewDiff(api: ProjectApi, session: string): Promise<StatePatch> {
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

export async function removeOrAsk(api: ProjectApi, intent: IntentNamed<'remove-worktree'>): Promise<StatePatch> {
	const {path} = await api.call('findRemovableWorktree', {path: intent.path});
	if (!intent.agreed) {
		const lines = [path, 'It holds no unsaved or unmerged work. Its branch stays.'];
		return askQuestion({title: 'Remove this worktree?', lines, yes: 'Remove it', intent: {...intent, agreed: true}});
	}
	await api.call('removeWorktree', {path});
	return say(`Removed ${path}`);
}
