import type {Command} from 'commander';
import {openHandoff} from '../../features/fork/open.js';
import {handoffToOpen} from '../../features/handoffs/document-file.js';
import {openProject} from '../../store/project.js';
import {claudeFlags, type FlagOptions, type WaitOptions, withClaudeFlags, withWait} from '../shared/options.js';
import {finishDelivery} from './delivery.js';

type Options = FlagOptions & WaitOptions & {name?: string; agent?: string};

export function define(command: Command): void {
	command
		.description('open a receiver on a handoff or a file; on a consumed handoff, one more')
		.argument('<handoff-or-file>')
		.option('--name <name>', "the receiver's name")
		.option('--agent <agent>', 'the receiver is codex, gemini or one from the settings');
	withWait(withClaudeFlags(command)).action(async (query: string, options: Options) => {
		const project = openProject();
		const {id, receipts, archivedAt} = await handoffToOpen(project, query, process.cwd());
		const again = Object.keys(receipts).length > 0;
		const receiver = await openHandoff(project, id, {
			name: options.name,
			agent: options.agent,
			args: claudeFlags(options),
			again,
			evenIfArchived: archivedAt !== undefined,
		});
		await finishDelivery(project, id, receiver.id, options);
	});
}
