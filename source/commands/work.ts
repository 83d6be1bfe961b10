import type {Command} from 'commander';
import {usageError} from '../errors.js';
import {type Advance, advanceWork, findItem, startWork} from '../features/work/advance.js';
import {currentPhase, summaryLine, workView} from '../features/work/item.js';
import {inspectionLines, inspectWork, resumeWork, watchChecks} from '../features/work/resume.js';
import {pullRequestWords} from '../git/pull-request.js';
import {openProject} from '../store/project.js';
import {defaultTimeout, parseSeconds, repeated} from './shared/options.js';
import {print, remark} from './shared/output.js';
import {canAsk, confirm} from './shared/terminal.js';

function parseNumber(text: string): number {
	if (/^#?[1-9]\d{0,9}$/.test(text)) return Number(text.replace('#', ''));
	throw usageError(`"${text}" is not a pull request's number`, 'write it like `--pr 391`');
}

async function start(goal: string, options: {ticket?: string; base?: string}): Promise<void> {
	const {item, resumed} = await startWork(openProject(), process.cwd(), {...options, goal});
	await print({item: workView(item), resumed}, () => [
		resumed ? 'This work item exists, and goes on; `forkline work resume` checks what is stale.' : 'Started.',
		summaryLine(item),
	]);
}

async function advance(phase: string | undefined, options: Advance): Promise<void> {
	const item = await advanceWork(openProject(), process.cwd(), {...options, phase});
	await print({item: workView(item)}, summaryLine(item));
}

async function resume(
	query: string | undefined,
	options: {inspectOnly?: boolean; yes?: boolean; watch?: boolean; timeout?: number},
): Promise<void> {
	const [project, cwd] = [openProject(), process.cwd()];
	const item = findItem(project, cwd, query);
	const inspection = await inspectWork(item, cwd);
	const lines = inspectionLines(item, inspection);
	const asking = !options.inspectOnly && !options.yes && canAsk();
	if (asking || options.watch) lines.splice(0).forEach(remark);
	const resumed = !options.inspectOnly && (options.yes === true || (asking && (await confirm('Resume it?'))));
	if (resumed) await resumeWork(project, item, inspection);
	const watched = options.watch
		? await watchChecks(project, item, cwd, options.timeout ?? defaultTimeout, resumed)
		: undefined;
	if (watched)
		lines.push(
			watched.pr
				? `Pull request ${pullRequestWords(watched.pr)}.`
				: `There are no checks to watch: ${watched.unavailable ?? 'no pull request was found'}.`,
		);
	const {stale, branchGone, advice, next} = inspection;
	const result = {
		item: workView(item),
		resumed,
		resumesAt: currentPhase(next),
		stale,
		branchGone,
		forge: watched ?? inspection.forge,
		advice,
	};
	await print(result, () => [
		...lines,
		resumed ? `Resumed at ${currentPhase(next)}.` : 'Nothing was changed. To resume, run `forkline work resume --yes`.',
	]);
}

export function define(command: Command): void {
	command.description('keep a piece of work and its phase across sessions');
	command
		.command('start <goal>')
		.description('start a work item for a goal or ticket, or find the one that it has')
		.option('--ticket <id>', 'its ticket, if the goal does not start with it')
		.option('--base <branch>', "the branch that it will be merged into (default: the repository's main one)")
		.action(start);
	command
		.command('advance [phase]')
		.description('record a finished phase, by default the current one')
		.option('--item <item>', "default: this branch's")
		.option('--evidence <text>', 'what shows that it is finished')
		.option('--pending <step>', 'a step that is left; may be repeated', repeated)
		.option('--pr <number>', 'its pull request', parseNumber)
		.option('--branch <branch>', 'move the item to this branch')
		.action(advance);
	command
		.command('resume [item]')
		.description('show where the work stands and what is stale, then ask to go on')
		.option('--inspect-only', 'change nothing')
		.option('-y, --yes', 'do not ask')
		.option('--watch', "wait for the pull request's checks")
		.option('--timeout <seconds>', `with --watch, fail after this long (default: ${defaultTimeout})`, parseSeconds)
		.action(resume);
	command
		.command('summary [item]')
		.description('print the end-of-day line')
		.action((query?: string) => {
			const item = findItem(openProject(), process.cwd(), query);
			return print({item: workView(item), summary: summaryLine(item)}, summaryLine(item));
		});
}
