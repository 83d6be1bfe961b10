import type {Command} from 'commander';
import {newSession} from '../../features/sessions/new.js';
import {confirmStart, startView} from '../../features/sessions/wait-for-start.js';
import {openProject} from '../../store/project.js';
import {getAsker} from '../shared/asker.js';
import {claudeFlags, type FlagOptions, withClaudeFlags} from '../shared/options.js';
import {remark} from '../shared/output.js';
import {printStart} from '../shared/results.js';
import {showSetupProgress} from '../shared/setup-progress.js';

export function define(command: Command): void {
	command
		.description('start a root session')
		.argument('[prompt]', 'its first prompt')
		.option('--name <name>', 'its name')
		.option('--agent <agent>', 'the agent that it runs: claude, codex, gemini or one from the `agents` setting')
		.option('--worktree <branch>', "work in this branch's worktree, made if need be")
		.option('--machine <name>', "start it on the named machine, in the project's folder there");
	withClaudeFlags(command).action(
		async (prompt: string | undefined, options: FlagOptions & {name?: string; agent?: string; worktree?: string}) => {
			const project = openProject();
			if (options.worktree !== undefined) showSetupProgress();
			const askedAt = Date.now();
			const launching = newSession(project, {
				cwd: process.cwd(),
				prompt,
				name: options.name,
				agent: options.agent,
				worktree: options.worktree,
				args: claudeFlags(options),
				request: getAsker()?.request,
			});
			const start = await confirmStart(project, launching, process.cwd());
			if (getAsker() && start.session.createdAt < askedAt)
				remark('note: this command had started that session before its answer was lost; run it again for another');
			await printStart(project, start.session, startView(start), 'Started');
		},
	);
}
