import chalk from 'chalk';
import {readDiff} from '../../features/worktrees/diff.js';
import {removableWorktree, removeOwnWorktree} from '../../features/worktrees/remove.js';
import {findTopFolder} from '../../git/checkout.js';
import {findSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {printableLines} from '../../text/printable.js';
import {question, reader} from '../keys/dialogs.js';
import type {Intent, StatePatch} from '../state/state.js';

const mostLines = 20_000;

function coloured(line: string): string {
	if (/^(diff --git|new file, not added|Not committed|Committed since)/.test(line)) return chalk.bold(line);
	if (/^(@@|index |--- |\+\+\+ )/.test(line)) return chalk.dim(line);
	if (process.env.NO_COLOR) return line;
	return line.startsWith('+') ? chalk.green(line) : line.startsWith('-') ? chalk.red(line) : line;
}

export async function viewDiff(project: Project, id: string): Promise<StatePatch> {
	const session = findSession(readJournal(project), id);
	const {lines: uncommitted, branch} = await readDiff(session, true);
	const patch = [
		...(uncommitted.length > 0 ? ['Not committed:', ...uncommitted, ''] : []),
		...(branch ? [`Committed since ${branch.base}:`, ...branch.lines] : []),
	];
	if (patch.length === 0) return {notice: {text: 'No changes'}};
	const lines = patch
		.slice(0, mostLines)
		.flatMap(line => printableLines(line.length > 1000 ? `${line.slice(0, 1000)}…` : line.replace(/\r$/, '')));
	return reader(`Changes of ${session.name}`, [
		...lines.map(coloured),
		...(patch.length > mostLines ? ['… `forkline diff --committed` prints the rest'] : []),
	]);
}

export async function removeOrAsk(
	project: Project,
	intent: Extract<Intent, {type: 'remove-worktree'}>,
): Promise<StatePatch> {
	const {path} = await removableWorktree(project, findTopFolder(intent.path));
	if (!intent.agreed)
		return question(
			'Remove this worktree?',
			[path, 'It holds no unsaved or unmerged work. Its branch stays.'],
			'Remove it',
			{...intent, agreed: true},
			{careful: true},
		);
	await removeOwnWorktree(project, path);
	return {notice: {text: `Removed ${path}`}};
}
