import * as z from 'zod/mini';
import {readHandoff} from '../../model/find.js';
import {defineOperation, handoffInput, optionalText} from './operation.js';
import {resolveTypedPath} from './typed-path.js';

const optionalFlag = z.optional(z.boolean());

export const forkInput = z.object({
	source: z.string(),
	goal: optionalText,
	task: optionalText,
	from: optionalText,
	noModel: optionalFlag,
	stopSource: optionalFlag,
	worktree: optionalText,
	withChanges: optionalFlag,
	agent: optionalText,
	edit: optionalFlag,
	open: z.boolean(),
});

export const forkOperations = {
	/** `next` is the step that is left to the caller. */
	fork: defineOperation(forkInput, async ({project, folder}, fork) => {
		const {startFork} = await import('../../features/fork/fork.js');
		const from = fork.from === undefined ? undefined : resolveTypedPath(folder, fork.from);
		const {handoff, next} = await startFork(project, {...fork, from});
		return {id: handoff.id, task: handoff.task, next: next ?? null};
	}),

	openHandoff: defineOperation(
		z.object({handoff: z.string(), again: z.boolean()}),
		async ({project}, {handoff, again}) => {
			const {openHandoff} = await import('../../features/fork/open.js');
			const evenIfArchived = readHandoff(project, handoff).archivedAt !== undefined;
			const {id, name} = await openHandoff(project, handoff, {again, evenIfArchived});
			return {id, name};
		},
	),

	retryScribe: defineOperation(handoffInput, async ({project}, {handoff}) => {
		const {startScribe} = await import('../../features/fork/scribe.js');
		await startScribe(project, handoff, true);
		return null;
	}),

	cancelScribe: defineOperation(handoffInput, async ({project}, {handoff}) => {
		const {cancelScribe} = await import('../../features/fork/scribe.js');
		const {id, task} = await cancelScribe(project, handoff);
		return {id, task};
	}),

	draftDocument: defineOperation(handoffInput, async ({project}, {handoff}) => {
		const {draftDocument} = await import('../../features/fork/scribe.js');
		await draftDocument(project, handoff);
		return null;
	}),

	/** The caller runs the editor's command in the user's terminal, then calls `finishEditing`. */
	startEditing: defineOperation(handoffInput, async ({project}, {handoff}) => {
		const {startEditing} = await import('../../features/fork/edit.js');
		return startEditing(project, handoff);
	}),

	finishEditing: defineOperation(
		z.object({handoff: z.string(), isTemplate: z.boolean(), editorSucceeded: z.boolean()}),
		async ({project}, {handoff, ...outcome}) => {
			const {finishEditing} = await import('../../features/fork/edit.js');
			await finishEditing(project, handoff, outcome);
			return null;
		},
	),
};
