import type {Command} from 'commander';
import {usageError} from '../../errors.js';
import {openHandoff} from '../../features/fork/open.js';
import {handoffToOpen} from '../../features/handoffs/find-document.js';
import {openProject} from '../../store/project.js';
import {claudeFlags, type FlagOptions, type WaitOptions, withClaudeFlags, withWait} from '../shared/options.js';
import {showSetupProgress} from '../shared/setup-progress.js';
import {finishDelivery} from './delivery.js';
import {findPlannedMachine, findRoute} from './route.js';

type Options = FlagOptions &
	WaitOptions & {name?: string; agent?: string; machine?: string; worktree?: string; withChanges?: boolean};

async function open(address: string, options: Options): Promise<void> {
	const project = openProject();
	const {name, agent, worktree, withChanges} = options;
	const opening = {name, agent, args: claudeFlags(options)};
	const {route, name: query} = findRoute(project, address, options.machine ?? findPlannedMachine(project, address));
	if ((worktree !== undefined || withChanges) && route?.from === route?.to)
		throw usageError('`--worktree` and `--with-changes` are for work that goes to another machine', 'add `--machine`');
	if (route) {
		const {openAcross} = await import('../../api/carry/open-across.js');
		const {finishTrip} = await import('./across.js');
		const place = {project, folder: process.cwd()};
		const order = {...route, ...opening, handoff: query, worktree, withChanges};
		return finishTrip(place, await openAcross(place, order), options);
	}
	const {id, receipts, archivedAt, origin} = await handoffToOpen(project, query, process.cwd());
	if (origin) showSetupProgress();
	const again = Object.keys(receipts).length > 0;
	const receiver = await openHandoff(project, id, {...opening, again, evenIfArchived: archivedAt !== undefined});
	await finishDelivery(project, id, receiver.id, options);
}

export function define(command: Command): void {
	command
		.description('open a receiver on a handoff or a file; on a consumed handoff, one more')
		.argument('<handoff-or-file>')
		.option('--name <name>', "the receiver's name")
		.option('--agent <agent>', "the receiver's agent: claude (the default), codex, gemini or one from the settings")
		.option('--machine <name>', 'carry the work to the named machine, or to `here`, into a new branch and worktree')
		.option('--worktree <branch>', "with --machine, the new branch's name")
		.option('--with-changes', 'with --machine, carry the uncommitted changes too');
	withWait(withClaudeFlags(command)).action(open);
}
