// What the `work_item` tool says to the model.

import type {Origin} from '../../operation.js';
import type {Project} from '../../store/project.js';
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

export async function answerWorkItem(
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
