import type {Command} from 'commander';
import {ForklineError} from '../errors.js';
import {removableWorktree, removeOwnWorktree} from '../features/worktrees/remove.js';
import {isInRepository} from '../git/checkout.js';
import {listWorktrees} from '../git/worktrees.js';
import {openProject} from '../store/project.js';
import {describeIgnored} from '../wording/land.js';
import {withMachine} from './shared/options.js';
import {print, remark, wantsJson} from './shared/output.js';
import {table} from './shared/table.js';
import {confirm} from './shared/terminal.js';
import {land} from './worktree-land.js';

async function list(): Promise<void> {
	const {root} = openProject();
	const worktrees = await listWorktrees(root);
	const rows = worktrees.map(({path, branch, ours}) => [branch ?? '(detached)', path, ours ? 'made by Forkline' : '']);
	await print({worktrees}, () =>
		table(rows, isInRepository(root) ? 'This repository has no worktree.' : 'This folder is not in a repository.'),
	);
}

async function remove(query: string, {yes}: {yes?: boolean}): Promise<void> {
	const project = openProject();
	const {ignored, ...worktree} = await removableWorktree(project, query);
	if (!wantsJson()) describeIgnored(ignored).forEach(remark);
	const agreed = yes || (await confirm(`Remove ${worktree.path}?`, ignored));
	if (!agreed) {
		const cause = [`${worktree.path} was not removed`, ...(wantsJson() ? describeIgnored(ignored) : [])];
		throw new ForklineError('not-confirmed', cause.join('\n'), 'answer yes, or add `--yes`');
	}
	await removeOwnWorktree(project, worktree.path, ignored);
	await print({worktree, ignored}, `Removed ${worktree.path}`);
}

export function define(command: Command): void {
	command.description('list worktrees, and land or remove those that Forkline made');
	command.command('list', {isDefault: true}).description("list the project's worktrees").action(list);
	command
		.command('land <branch>')
		.description('merge one into the branch that it came from, then remove it; nothing is pushed')
		.option('--squash', 'make one commit of its work')
		.option('--keep', 'keep the worktree, and its idle session')
		.option('-y, --yes', 'do not ask')
		.action(land);
	command
		.command('remove <branch-or-path>')
		.description('remove one, unless it holds unsaved or unmerged work; its branch stays')
		.option('-y, --yes', 'do not ask')
		.action(remove);
	command.commands.forEach(withMachine);
}
