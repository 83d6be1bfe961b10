import {join} from 'node:path';
import {defineLog} from '../../store/log.js';
import {createStore, type Project, storeFormat} from '../../store/project.js';
import {attempt, listFolder, makeFolder, writeWhole} from '../../system/files.js';
import {
	applyWorkFact,
	currentPhase,
	done,
	type WorkFact,
	type WorkItem,
	type WorkState,
	workFacts,
	workView,
} from './item.js';

const workLog = defineLog<WorkFact, WorkState>({
	facts: workFacts,
	empty: () => ({}),
	apply: applyWorkFact,
});

const workFolder = (project: Project) => join(project.store, 'work');
const itemFolder = (project: Project, id: string) => join(workFolder(project), id.toLowerCase());
const eventsPath = (project: Project, id: string) => join(itemFolder(project, id), 'events.jsonl');

const readItem = (project: Project, id: string) => workLog.read(eventsPath(project, id)).state.item;

/** The item that changed last comes last. */
export function readItems(project: Project): WorkItem[] {
	const items = listFolder(workFolder(project)).flatMap(name => attempt(() => readItem(project, name)) ?? []);
	return items.sort((one, other) => one.changedAt - other.changedAt);
}

/** The latest item on a branch that is not done. A done item still counts on a branch of its own. */
export function itemOnBranch(items: readonly WorkItem[], branch: string | undefined): WorkItem | undefined {
	const onBranch = items.filter(item => item.branch === branch);
	return onBranch.findLast(item => currentPhase(item) !== done) ?? onBranch.findLast(item => item.base !== branch);
}

/** Returns the item as it is afterwards. `events.jsonl` is the truth; `state.json` is its fold, for other programs to read. */
export function recordWork(project: Project, id: string, facts: readonly WorkFact[]): WorkItem {
	createStore(project);
	makeFolder(itemFolder(project, id));
	if (facts.length > 0) workLog.append(eventsPath(project, id), facts);
	const item = readItem(project, id);
	if (!item) throw new Error(`the work item ${id} has no start in its events`);
	const state = JSON.stringify({v: storeFormat, ...workView(item)}, undefined, '\t');
	writeWhole(join(itemFolder(project, id), 'state.json'), `${state}\n`);
	return item;
}
