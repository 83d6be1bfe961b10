import type {Command} from 'commander';
import {usageError} from '../errors.js';
import {type Advance, advanceWork} from '../features/work/advance.js';
import {watchChecks} from '../features/work/checks.js';
import {currentPhase, workView} from '../features/work/item.js';
import {inspectWork, resumeWork} from '../features/work/resume.js';
import {startWork} from '../features/work/start.js';
import {findItem} from '../features/work/store.js';
import {openProject} from '../store/project.js';
import {adviceLines, inspectionLines, noEvidenceLine, summaryLine, watchedLine} from '../wording/work.js';
import {defaultTimeout, parseSeconds, repeated} from './shared/options.js';
import {print, remark, wantsJson} from './shared/output.js';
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
	const {item, finished} = await advanceWork(openProject(), process.cwd(), {...options, phase});
	const warnings = options.evidence?.trim() ? [] : [noEvidenceLine(finished)];
	await print({item: workView(item), warnings}, summaryLine(item));
	if (!wantsJson()) for (const warning of warnings) remark(`warning: ${warning}`);
}

type ResumeOptions = {inspectOnly?: boolean; yes?: boolean; watch?: boolean; timeout?: number};

async function resume(query: string | undefined, options: ResumeOptions): Promise<void> {
	const {inspectOnly = false, yes = false, watch = false, timeout = defaultTimeout} = options;
	const project = openProject();
	const cwd = process.cwd();
	const before = findItem(project, cwd, query);
	const inspection = await inspectWork(before, cwd);

	// Before a question or a wait, the user is shown at once what was found.
	const willAsk = !inspectOnly && !yes && canAsk();
	const showsAtOnce = willAsk || watch;
	const found = inspectionLines(before, inspection);
	if (showsAtOnce) for (const line of found) remark(line);

	const resumed = willAsk ? await confirm('Resume it?') : yes && !inspectOnly;
	const after = resumed ? await resumeWork(project, before, inspection) : before;
	const watched = watch ? await watchChecks(project, after, {cwd, seconds: timeout, record: resumed}) : undefined;

	const resumesAt = currentPhase(inspection.next);
	const result = {
		item: workView(watched?.item ?? after),
		resumed,
		resumesAt,
		stale: inspection.stale,
		branchGone: inspection.branchGone,
		forge: watched?.forge ?? inspection.forge,
		advice: adviceLines(before, inspection),
	};
	await print(result, () => [
		...(showsAtOnce ? [] : found),
		...(watched ? [watchedLine(watched.forge)] : []),
		resumed ? `Resumed at ${resumesAt}.` : 'Nothing was changed. To resume, run `forkline work resume --yes`.',
	]);
}

async function summarise(query: string | undefined): Promise<void> {
	const item = findItem(openProject(), process.cwd(), query);
	const summary = summaryLine(item);
	await print({item: workView(item), summary}, summary);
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
	command.command('summary [item]').description('print the end-of-day line').action(summarise);
}
