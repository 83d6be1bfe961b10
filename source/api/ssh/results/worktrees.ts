import * as z from 'zod/mini';
import type {worktreeOperations} from '../../operations/worktrees.js';
import {amount, flag, id, line, list, orNull, resultsOf, text} from './fields.js';

const many = 100_000;

const worktree = z.object({path: line, branch: orNull(line), ours: flag});

const pullRequest = z.object({
	number: amount,
	state: line,
	url: z.pipe(z.string().check(z.regex(/^https?:\/\//)), line),
	checks: z.enum(['none', 'pending', 'passed', 'failed']),
	failing: list(line),
});

export const worktreeResults = resultsOf<typeof worktreeOperations>()({
	countDirtyFiles: z.union([z.null(), amount, z.literal('unknown')]),
	findRemovableWorktree: z.object({path: line, ignored: list(line, many)}),
	removeWorktree: z.null(),
	describeWorktree: z.object({
		kind: orNull(z.enum(['main', 'ours', 'other'])),
		branch: orNull(line),
		base: orNull(line),
	}),
	readPullRequest: z.nullable(z.object({pr: orNull(pullRequest), unknown: orNull(line)})),
	planLanding: z.object({
		worktree,
		branch: line,
		tip: line,
		base: line,
		baseTip: line,
		checkout: orNull(line),
		commits: list(line, many),
		files: list(z.object({status: line, path: line}), many),
		tree: orNull(line),
		conflicts: list(line, many),
		possibleConflicts: list(line, many),
		ignored: list(line, many),
		sessions: list(z.object({id, name: line, takesMessages: flag, hasBackground: flag})),
		baseSessions: list(line),
		stamp: text,
	}),
	landWorktree: z.union([
		z.object({conflicts: list(line, many)}),
		z.object({
			worktree,
			commit: line,
			base: line,
			removed: flag,
			ignored: list(line, many),
			stopped: list(line),
			keptBecause: orNull(line),
		}),
	]),
	waitForSetupReport: list(z.object({branch: line, command: line, seconds: amount, line: orNull(line)})),
});
