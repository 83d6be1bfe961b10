import type {Command} from 'commander';
import {usageError} from '../../errors.js';
import {archiveConsumed, archiveHandoff} from '../../features/handoffs/archive.js';
import {openProject} from '../../store/project.js';
import {printHandoffs} from '../shared/results.js';

export function define(command: Command): void {
	command
		.description('put a handoff away; its document stays where it is')
		.argument('[handoff]')
		.option('--consumed', 'every consumed handoff')
		.option('--force', 'even if it is not consumed')
		.action(async (query: string | undefined, {consumed = false, force}: {consumed?: boolean; force?: boolean}) => {
			if (consumed === (query !== undefined))
				throw usageError('archive takes one handoff, or --consumed', 'run `forkline handoffs` to see them');
			const project = openProject();
			const archived = await (query === undefined ? archiveConsumed(project) : archiveHandoff(project, query, force));
			return printHandoffs(project, archived, 'Archived', 'No consumed handoffs to archive.');
		});
}
