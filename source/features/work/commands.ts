import * as z from 'zod/mini';
import {redact} from '../../documents/secrets/redact.js';
import {usageError} from '../../errors.js';
import {findDefaultBranch} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {
	argument,
	defaultTimeout,
	field,
	operation,
	option,
	repeatable,
	seconds,
	toggle,
	yesField,
} from '../../operation.js';
import {exclusively, type Project} from '../../store/project.js';
import {shortSlug, unusedName} from '../../text/slug.js';
import {advanceWork} from './advance.js';
import {watchChecks} from './checks.js';
import {currentPhase, workView} from './item.js';
import {readPhases} from './phases.js';
import {inspectWork, resumeWork} from './resume.js';
import {findItem, matchItem, parseTicket, readItems, recordWork} from './store.js';
import {adviceLines, inspectionLines, noEvidenceLine, summaryLine, watchedLine} from './text.js';

/** The same goal or ticket gives the same item, never a second attempt. */
async function startWork(project: Project, cwd: string, given: {goal: string; ticket?: string; base?: string}) {
	const goal = await redact(given.goal.trim());
	const ticket = parseTicket(given.ticket ?? goal);
	const wantedId = ticket ?? shortSlug(goal);
	const isBadTicket = given.ticket !== undefined && !ticket;
	if (isBadTicket || !wantedId) {
		throw usageError('that is neither a goal nor a ticket', 'give words, or a ticket such as 4821 or SHOP-12');
	}
	const base = given.base ?? (await findDefaultBranch(cwd));
	return exclusively(project, 'work', () => {
		const items = readItems(project);
		const known = matchItem(items, goal, ticket);
		if (known) return {item: known, resumed: true};
		const id = unusedName(wantedId, name => items.some(item => item.id.toLowerCase() === name.toLowerCase()));
		const branch = readBranch(cwd);
		const phases = readPhases(project.root);
		const item = recordWork(project, id, [{type: 'work.started', id, goal, ticket, branch, base, phases}]);
		return {item, resumed: false};
	});
}

function parseNumber(text: string): number {
	if (/^#?[1-9]\d{0,9}$/.test(text)) return Number(text.replace('#', ''));
	throw usageError(`"${text}" is not a pull request's number`, 'write it like `--pr 391`');
}

export const start = operation({
	name: 'work start',
	summary: 'start a work item for a goal or ticket, or find the one that it has',
	input: z.object({
		goal: argument('<goal>'),
		ticket: option('--ticket <id>', 'its ticket, if the goal does not start with it'),
		base: option('--base <branch>', "the branch that it will be merged into (default: the repository's main one)"),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	run: ({project, folder}, input) => startWork(project, folder, input),
	json: ({item, resumed}) => ({item: workView(item), resumed}),
	text: ({item, resumed}) => [
		resumed ? 'This work item exists, and goes on; `forkline work resume` checks what is stale.' : 'Started.',
		summaryLine(item),
	],
});

export const advance = operation({
	name: 'work advance',
	summary: 'record a finished phase, by default the current one',
	input: z.object({
		phase: option('[phase]'),
		item: option('--item <item>', "default: this branch's"),
		evidence: option('--evidence <text>', 'what shows that it is finished'),
		pending: repeatable('--pending <step>', 'a step that is left; may be repeated'),
		pr: field(z.optional(z.int()), {syntax: '--pr <number>', help: 'its pull request', parse: parseNumber}),
		branch: option('--branch <branch>', 'move the item to this branch'),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	async run({project, folder}, input) {
		const {item, finished} = await advanceWork(project, folder, input);
		return {item, warnings: input.evidence?.trim() ? [] : [noEvidenceLine(finished)]};
	},
	json: ({item, warnings}) => ({item: workView(item), warnings}),
	text: ({item}) => summaryLine(item),
	async shell({context, run, show, wantsJson}) {
		const output = await run();
		await show(output);
		if (!wantsJson) for (const warning of output.warnings) context.remark(`warning: ${warning}`);
	},
});

export const resume = operation({
	name: 'work resume',
	summary: 'show where the work stands and what is stale, then ask to go on',
	input: z.object({
		item: option('[item]'),
		inspectOnly: toggle('--inspect-only', 'change nothing'),
		yes: yesField(),
		watch: toggle('--watch', "wait for the pull request's checks"),
		timeout: seconds(`with --watch, fail after this long (default: ${defaultTimeout})`),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	async run({project, folder}, input) {
		const before = findItem(project, folder, input.item);
		return {before, inspection: await inspectWork(before, folder)};
	},
	async shell({context, input, run, canAsk, confirm, print}) {
		const {project, folder: cwd, remark} = context;
		const {inspectOnly = false, yes = false, watch = false, timeout = defaultTimeout} = input;
		const {before, inspection} = await run();
		// Before a question or a wait, the user is shown at once what was found.
		const willAsk = !inspectOnly && !yes && canAsk;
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
	},
});

export const summarise = operation({
	name: 'work summary',
	summary: 'print the end-of-day line',
	input: z.object({item: option('[item]')}),
	effect: 'reads',
	offeredTo: ['shell'],
	async run({project, folder}, input) {
		const item = findItem(project, folder, input.item);
		return {item: workView(item), summary: summaryLine(item)};
	},
	text: ({summary}) => summary,
});
