// The entry of every hook. It must be quick, and must never fail a turn.
import {readFileSync, writeSync} from 'node:fs';
import {allowOwnTool, hookInputSchema, hookOutput, isHeadless} from '../agents/claude/hooks.js';
import {isFlagUp, isWakeAsked} from '../model/messages/inbox.js';
import {parseJson} from '../system/files.js';
import {useHomes} from '../system/home.js';
import {findCaller} from '../tracker/caller.js';

async function runHook([role, state, settings]: string[]): Promise<unknown> {
	const input = parseJson(readFileSync(0, 'utf8'), hookInputSchema);
	if (!input || !state || !settings || isHeadless()) return;
	if (role === 'allow') return writeSync(1, allowOwnTool(input));
	useHomes(state, settings);
	if (role === 'receipt') return (await import('../features/fork/receipts.js')).takeAgentReceipt(input.prompt ?? '');
	const caller = findCaller(input.cwd);
	const {project, run, live} = caller;
	if (role === 'report')
		return writeSync(1, hookOutput(input.hook_event_name, await (await import('./report.js')).report(caller, input)));
	// This role runs in the background, so it also takes what a turn should not wait for.
	return Promise.all([
		input.hook_event_name === 'Stop' &&
			live &&
			import('../features/autoclear/budget.js').then(({measure}) => measure(project, live, input)),
		(isFlagUp(project.store, run) || isWakeAsked(project.store, run)) &&
			import('../features/messages/deliver.js').then(({deliverMessages}) => deliverMessages(caller)),
	]);
}

export const main = (args: string[]) =>
	runHook(args).then(
		() => undefined,
		error => void process.stderr.write(`forkline: ${error}\n`),
	);
