import type {Command} from 'commander';
import {readCurrentSession} from '../../features/sessions/current-state.js';
import {lookUpSession} from '../../features/sessions/look-up.js';
import {readDiff} from '../../features/worktrees/diff.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';

async function diff(query: string, options: {committed?: boolean}): Promise<void> {
	const project = openProject();
	const {id} = await lookUpSession(project, query);
	const session = await readCurrentSession(project, id);
	const {lines, branch} = await readDiff(session, options.committed === true);
	const uncommitted = {diff: lines.join('\n')};
	const committed = branch ? {base: branch.base, diff: branch.lines.join('\n')} : null;
	await print(options.committed ? {...uncommitted, committed} : uncommitted, () => [
		...(lines.length > 0 ? lines : ['No uncommitted changes.']),
		...(branch ? ['', `Committed since ${branch.base}:`, ...branch.lines] : []),
	]);
}

export function define(command: Command): void {
	command
		.description("print the uncommitted changes in a session's worktree")
		.argument('<session>')
		.option('--committed', 'also print what its branch has committed since it left its base')
		.action(diff);
}
