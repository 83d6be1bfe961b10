import {join} from 'node:path';
import {byType, defineLog} from '../../store/log.js';
import {createStore, type Project, storeFormat} from '../../store/project.js';
import {attempt, listFolder, makeFolder, writeWhole} from '../../system/files.js';
import {applyWorkFact, currentPhase, done, type WorkFact, type WorkItem, workFacts, workView} from './item.js';

const workLog = defineLog<WorkFact, {item?: WorkItem}>({
	schemas: byType(workFacts),
	empty: () => ({}),
	apply: applyWorkFact,
});

const folderOf = (project: Project, id = '') => join(project.store, 'work', id.toLowerCase());

const readItem = (project: Project, id: string) => workLog.read(join(folderOf(project, id), 'events.jsonl')).state.item;

/** The one that changed last comes last. */
export const readItems = (project: Project) =>
	listFolder(folderOf(project))
		.flatMap(name => attempt(() => readItem(project, name)) ?? [])
		.sort((one, other) => one.changedAt - other.changedAt);

export const itemOnBranch = (items: readonly WorkItem[], branch: string | undefined) =>
	items.findLast(item => item.branch === branch && currentPhase(item) !== done) ??
	items.findLast(item => item.branch === branch && branch !== item.base);

/** `events.jsonl` is the truth. `state.json` is its fold, for other programs to read. */
export function recordWork(project: Project, id: string, ...facts: WorkFact[]): WorkItem {
	createStore(project);
	makeFolder(folderOf(project, id));
	if (facts.length > 0) workLog.append(join(folderOf(project, id), 'events.jsonl'), facts);
	const item = readItem(project, id);
	if (!item) throw new Error(`the work item ${id} has no start in its events`);
	writeWhole(
		join(folderOf(project, id), 'state.json'),
		`${JSON.stringify({v: storeFormat, ...workView(item)}, undefined, '\t')}\n`,
	);
	return item;
}
