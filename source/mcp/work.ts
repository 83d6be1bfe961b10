// The `work_item` tool: `work resume` and `work advance`, from outside the sandbox.
import {type Advance, advanceWork} from '../features/work/advance.js';
import {watchChecks} from '../features/work/checks.js';
import {currentPhase} from '../features/work/item.js';
import {inspectWork, resumeWork} from '../features/work/resume.js';
import {findItem} from '../features/work/store.js';
import type {Project} from '../store/project.js';
import {printable} from '../text/printable.js';
import {inspectionLines, summaryLine, watchedLine} from '../wording/work.js';
import {identifyCaller} from './tools.js';

type WorkInput = Advance & {action?: 'inspect' | 'resume' | 'advance' | 'watch'};

const watchSeconds = 300;

async function advance(project: Project, cwd: string, input: Advance): Promise<string[]> {
	const {item, finished} = await advanceWork(project, cwd, input);
	if (input.evidence?.trim()) return [summaryLine(item)];
	return [summaryLine(item), `${finished} is recorded as finished with no evidence; advance it again with some.`];
}

async function answer({action = 'inspect', ...given}: WorkInput): Promise<string[]> {
	const {project, cwd} = await identifyCaller();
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

export const workItem = async (input: WorkInput) => (await answer(input)).map(line => printable(line)).join('\n');
