import * as z from 'zod/mini';
import {field, type Origin, operation} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {type Advance, advanceWork} from './advance.js';
import {watchChecks} from './checks.js';
import {currentPhase} from './item.js';
import {inspectWork, resumeWork} from './resume.js';
import {findItem} from './store.js';
import {inspectionLines, summaryLine, watchedLine} from './text.js';

type WorkInput = Advance & {action?: 'inspect' | 'resume' | 'advance' | 'watch'};

const watchSeconds = 300;

async function advance(project: Project, cwd: string, input: Advance): Promise<string[]> {
	const {item, finished} = await advanceWork(project, cwd, input);
	if (input.evidence?.trim()) return [summaryLine(item)];
	return [summaryLine(item), `${finished} is recorded as finished with no evidence; advance it again with some.`];
}

async function answerWorkItem(
	{project, folder: cwd}: Origin,
	{action = 'inspect', ...given}: WorkInput,
): Promise<string[]> {
	const input = {...given, item: given.item || undefined, phase: given.phase || undefined};
	if (action === 'advance') return advance(project, cwd, input);
	const item = findItem(project, cwd, input.item);
	if (action === 'watch') {
		const {forge} = await watchChecks(project, item, {cwd, seconds: watchSeconds, record: true});
		return [watchedLine(forge)];
	}
	const inspection = await inspectWork(item, cwd);
	const found = inspectionLines(item, inspection);
	if (action === 'inspect') return [...found, 'Nothing was changed.'];
	await resumeWork(project, item, inspection);
	return [...found, `Resumed at ${currentPhase(inspection.next)}.`];
}

const optionalText = (help: string) => field(z.optional(z.string()), {help});

/** `work resume` and `work advance` for a skill, since the server runs outside the sandbox. */
export const workItem = operation({
	name: 'work_item',
	summary:
		"See where a work item stands (inspect), go on with it once the user agrees (resume), record a finished phase (advance), or wait for its pull request's checks (watch).",
	input: z.object({
		action: field(z.optional(z.enum(['inspect', 'resume', 'advance', 'watch'])), {help: 'By default, inspect'}),
		item: optionalText("Its goal or ticket; by default, this branch's"),
		phase: optionalText('For advance: the finished phase; by default, the current one'),
		evidence: optionalText('For advance: what shows that it is finished'),
		pending: field(z.optional(z.array(z.string())), {help: 'For advance: the steps that are left'}),
		pr: field(z.optional(z.int().check(z.positive())), {help: "For advance: its pull request's number"}),
	}),
	effect: 'writes',
	offeredTo: ['agent'],
	run: async (context, input) => (await answerWorkItem(context, input)).map(line => printable(line)),
});
