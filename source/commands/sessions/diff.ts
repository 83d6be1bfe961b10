import type {Command} from 'commander';
import {lookUpSession} from '../../features/sessions/look-up.js';
import {readDiff} from '../../features/worktrees/diff.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';

export function define(command: Command): void {
	command
		.description("print the uncommitted changes in a session's worktree")
		.argument('<session>')
		.option('--committed', 'also print what its branch has committed since it left its base')
		.action(async (query: string, options: {committed?: boolean}) => {
			const {lines, branch} = await readDiff(await lookUpSession(openProject(), query), options.committed === true);
			const committed = branch ? {base: branch.base, diff: branch.lines.join('\n')} : null;
			await print({diff: lines.join('\n'), ...(options.committed && {committed})}, () => [
				...(lines.length > 0 ? lines : ['No uncommitted changes.']),
				...(branch ? ['', `Committed since ${branch.base}:`, ...branch.lines] : []),
			]);
		});
}
