import type {Command} from 'commander';
import {diffOf} from '../actions/glance.js';
import {lookUpSession} from '../actions/look-up.js';
import {openProject} from '../store/project.js';
import {print} from './output.js';

export function define(command: Command): void {
	command
		.description("print the uncommitted changes in a session's worktree")
		.argument('<session>')
		.action(async (query: string) => {
			const lines = await diffOf(await lookUpSession(openProject(), query));
			await print({diff: lines.join('\n')}, () => (lines.length > 0 ? lines : ['No uncommitted changes.']));
		});
}
