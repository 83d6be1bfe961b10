import type {Command} from 'commander';
import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import type {Wanted} from '../../features/handoffs/find-document.js';

export type SubjectOptions = {task?: string};

export const withSubject = (command: Command) =>
	command.argument('[handoff-or-file]').option('--task <slug>', "the task's handoff");

export const wantedBy = (query: string | undefined, {task}: SubjectOptions): Wanted => ({
	cwd: process.cwd(),
	query,
	task,
});

export function parseGeneration(text: string): number {
	if (
		z
			.string()
			.check(z.regex(/^\d{1,9}$/))
			.safeParse(text).success
	)
		return Number(text);
	throw usageError(`"${text}" is not a generation`, 'give a whole number; `forkline handoff history` lists them');
}
