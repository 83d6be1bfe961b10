import * as z from 'zod/mini';
import type {forkOperations} from '../../operations/fork.js';
import {id, line, localOnly, orNull, resultsOf} from './fields.js';

export const forkResults = resultsOf<typeof forkOperations>()({
	fork: z.object({id, task: line, next: orNull(z.enum(['edit', 'open']))}),
	openHandoff: z.object({id, name: line}),
	retryScribe: z.null(),
	cancelScribe: z.object({id, task: line}),
	draftDocument: z.null(),
	startEditing: localOnly,
	finishEditing: z.null(),
});
