import {ForklineError, usageError} from '../../errors.js';
import {slug} from '../../text/slug.js';
import type {Handoff, Handoffs} from './handoff.js';

export type TaskName = {task: string; title?: string};

export const currentHandoffs = (state: Handoffs) =>
	Object.values(state.handoffs).filter(({archivedAt, pruned}) => archivedAt === undefined && !pruned);

export function taskSlug(name: string): string {
	const task = slug(name);
	if (task === '') throw usageError(`the task name "${name}" has no letter or digit`, 'name it like `add-refunds`');
	return task;
}

/** A slug that the user types stands for the task that has it, whatever name that was made from. */
export const namedTask = (name: string): TaskName => ({
	task: taskSlug(name),
	title: name === slug(name) ? undefined : name,
});

export const latestOfTask = (state: Handoffs, task: string) =>
	Object.values(state.handoffs).findLast(handoff => handoff.stored && handoff.task === task && !handoff.pruned);

const lineageId = (handoff: Handoff) => handoff.lineage ?? handoff.id;

export const listLineage = (state: Handoffs, handoff: Handoff) =>
	Object.values(state.handoffs).filter(other => lineageId(other) === lineageId(handoff));

export const lastGeneration = (state: Handoffs, handoff: Handoff | undefined) =>
	handoff ? Math.max(0, ...listLineage(state, handoff).map(({generation = 0}) => generation)) : 0;

/** What a new handoff takes over from its task. Two names that give one slug would mix two pieces of work. */
export function joinTask(state: Handoffs, {task, title}: TaskName): TaskName & {lineage?: string} {
	const latest = latestOfTask(state, task);
	if (latest && latest.archivedAt === undefined && title !== undefined && title !== (latest.title ?? task)) {
		throw new ForklineError(
			'task-clash',
			`"${title}" and "${latest.title ?? task}" both give the task name ${task}`,
			`use \`--task ${task}\` if they are one task, or else another name`,
		);
	}
	return {task, title: title ?? latest?.title, lineage: latest && lineageId(latest)};
}

export const tasksOnBranch = (state: Handoffs, branch: string | undefined) => [
	...new Set(
		currentHandoffs(state)
			.filter(handoff => handoff.stored && handoff.branch === branch)
			.map(({task}) => task),
	),
];
