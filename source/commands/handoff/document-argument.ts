import type {Command} from 'commander';
import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import type {DocumentQuery} from '../../features/handoffs/find-document.js';

export type DocumentOptions = {task?: string};

export const withDocumentArgument = (command: Command) =>
	command.argument('[handoff-or-file]').option('--task <slug>', "the task's handoff");

export const documentQuery = (query: string | undefined, {task}: DocumentOptions): DocumentQuery => ({
	cwd: process.cwd(),
	query,
	task,
});

const generationSchema = z.string().check(z.regex(/^\d{1,9}$/));

export function parseGeneration(text: string): number {
	if (generationSchema.safeParse(text).success) return Number(text);
	throw usageError(`"${text}" is not a generation`, 'give a whole number; `forkline handoff history` lists them');
}
