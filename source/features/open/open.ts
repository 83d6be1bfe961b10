import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import {matchHandoff} from '../../model/find.js';
import {readTransfer} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {argument, operation, option, toggle, waitFields, yesField} from '../../operation.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {resolveTypedPath} from '../../system/home.js';
import {finishFork} from '../fork/finish.js';
import {findRoute, receiverFields, type Started} from '../fork/input.js';
import {openHandoff} from '../fork/receiver.js';
import {openAcross} from '../fork/transfer/start.js';
import {adoptCommitted, handoffToOpen} from '../handoffs/find-document.js';
import {agentFlagFields, listAgentFlags} from '../sessions/agent-flags.js';
import {accept} from '../share/accept.js';
import {isSharedFile} from '../share/format.js';
import {describeReceipt} from '../share/text.js';
import {withSetupProgress} from '../worktrees/setup-progress.js';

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
		remote: option('--remote <name>', 'take it from this git remote, where someone has shared it', {
			conflicts: 'machine',
		}),
		yes: yesField('take a shared handoff without being shown it first'),
		worktree: option('--worktree <branch>', "with --machine or for a shared handoff, the new branch's name"),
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
		await adoptCommitted(project);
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
	async shell(shell) {
		const {context, input} = shell;
		const isShared = input.remote !== undefined || isSharedFile(resolveTypedPath(context.folder, input.target));
		if (!isShared) return finishFork(shell, await shell.run(), {...input, open: true});
		if (input.machine !== undefined || input.withChanges)
			throw usageError(
				'a shared handoff opens on this machine, with the work that it holds',
				'leave out `--machine` and `--with-changes`',
			);
		const shared = shell.turnTo(accept, {...input, args: listAgentFlags(input)});
		const taking = await shared.ask(await shared.run());
		const {id, remote, sender, takenBy, receiptProblem, opened} = taking;
		const share = {id, remote, sender, takenBy, receiptSent: remote !== null && !receiptProblem};
		describeReceipt(taking).forEach(context.remark);
		const print: typeof shell.print = (json, lines) => shell.print({...json, share}, lines);
		if (opened) await finishFork({...shell, print}, opened, {...input, open: true});
	},
});
