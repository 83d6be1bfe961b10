import type {Command} from 'commander';
import {errorCode, explain} from '../../errors.js';
import {editDocument} from '../../features/fork/edit.js';
import {type Fork, startFork} from '../../features/fork/fork.js';
import {openHandoff} from '../../features/fork/open.js';
import {openProject} from '../../store/project.js';
import {claudeFlags, type FlagOptions, type WaitOptions, withClaudeFlags, withWait} from '../shared/options.js';
import {remark} from '../shared/output.js';
import {showSetupProgress} from '../shared/setup-progress.js';
import {lendTerminal} from '../shared/terminal.js';
import {finishDelivery, waitWithProgress} from './delivery.js';
import {findRoute} from './route.js';

type Options = FlagOptions & WaitOptions & Omit<Fork, 'source'> & {machine?: string};

async function fork(address: string, options: Options): Promise<void> {
	const project = openProject();
	const {open} = options;
	const {route, name: source} = findRoute(project, address, options.machine);
	const asked = {...options, source, noModel: options.model === false, args: claudeFlags(options)};
	if (route) {
		const {forkAcross} = await import('../../api/carry/fork-across.js');
		const {finishTrip} = await import('./across.js');
		const place = {project, folder: process.cwd()};
		return finishTrip(place, await forkAcross(place, route, asked), options);
	}
	if (options.worktree !== undefined) showSetupProgress();
	const {handoff, next} = await startFork(project, asked);
	const {id} = handoff;
	if (!next) return finishDelivery(project, id, open ? 'any' : undefined, options);
	if (next === 'edit') {
		await waitWithProgress(project, id, options.timeout).catch(error => {
			// With no scribe, the user can still write it.
			if (errorCode(error) !== 'handoff-failed') throw error;
			remark(explain(error).message);
		});
		await editDocument(project, id, lendTerminal);
	}
	const receiver = open ? await openHandoff(project, id, {again: false}) : undefined;
	return finishDelivery(project, id, receiver?.id, options);
}

export function define(command: Command): void {
	command
		.description('write a handoff from a session, and open a fresh session on it')
		.argument('<session>')
		.option('--goal <text>', 'what the next session is for')
		.option('--task <slug>', "the handoff's name (default: from the goal, else the branch)")
		.option('--name <name>', "the receiver's name (default: the task; with no goal, after the source)")
		.option('--from <file>', 'use this document where it lies, and run no scribe')
		.option('--notes <text>', 'your own words, kept in the document as they are')
		.option('--edit', 'edit the document before it is opened')
		.option('--worktree <branch>', "the receiver works in this branch's worktree, made if need be")
		.option('--with-changes', "copy the source's uncommitted changes to that worktree")
		.option('--agent <agent>', "the receiver's agent: claude (the default), codex, gemini or one from the settings")
		.option('--machine <name>', 'carry the work to the named machine, or to `here`, into a new branch and worktree')
		.option('--no-open', 'keep the handoff to open later')
		.option('--stop-source', 'stop the source after the receipt');
	withWait(withClaudeFlags(command))
		.option('--no-model', 'draft the document from the transcript and git alone')
		.action(fork);
}
