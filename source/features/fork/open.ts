import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import {matchHandoff} from '../../model/find.js';
import {readTransfer} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {argument, operation, option, toggle, waitFields} from '../../operation.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {handoffToOpen} from '../handoffs/find-document.js';
import {agentFlagFields, listAgentFlags} from '../sessions/agent-flags.js';
import {withSetupProgress} from '../worktrees/setup-progress.js';
import {finishFork} from './finish.js';
import {findRoute, receiverFields, type Started} from './input.js';
import {openHandoff} from './receiver.js';
import {openAcross} from './transfer/start.js';

/** The machine that a handoff of this one was forked to, while it has no receipt there and the project has that machine. */
function findPlannedMachine(project: Project, query: string): string | undefined {
	const handoff = attempt(() => matchHandoff(readJournal(project), query));
	const transfer = handoff?.sent && readTransfer(project, handoff.id);
	if (!transfer || transfer.isOver || transfer.from !== null) return undefined;
	return readMachines(project).find(({name}) => name === transfer.to)?.name;
}

export const open = operation({
	name: 'open',
	summary: 'open a receiver on a handoff or a file; on a consumed handoff, one more',
	input: z.object({
		target: argument('<handoff-or-file>', undefined, {names: 'handoff'}),
		name: option('--name <name>', "the receiver's name"),
		...receiverFields(),
		worktree: option('--worktree <branch>', "with --machine, the new branch's name"),
		withChanges: toggle('--with-changes', 'with --machine, carry the uncommitted changes too'),
		...agentFlagFields(),
		...waitFields(),
	}),
	effect: 'starts',
	offeredTo: ['shell', 'screen'],
	async run(context, input): Promise<Started> {
		const {project, folder} = context;
		const {target, name, agent, worktree, withChanges} = input;
		const opening = {name, agent, args: listAgentFlags(input)};
		const {route, name: handoff} = findRoute(project, target, input.machine ?? findPlannedMachine(project, target));
		if ((worktree !== undefined || withChanges) && route?.from === route?.to)
			throw usageError(
				'`--worktree` and `--with-changes` are for work that goes to another machine',
				'add `--machine`',
			);
		if (route)
			return openAcross(context, {
				...route,
				...opening,
				handoff,
				worktree,
				withChanges,
			});
		const {id, task, receipts, archivedAt} = await handoffToOpen(project, handoff, folder);
		const how = {...opening, again: Object.keys(receipts).length > 0, evenIfArchived: archivedAt !== undefined};
		return {id, task, receiver: (await withSetupProgress(context, () => openHandoff(project, id, how))).id};
	},
	shell: async shell => finishFork(shell, await shell.run(), {...shell.input, open: true}),
});
