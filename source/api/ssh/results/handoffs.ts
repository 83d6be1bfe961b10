import * as z from 'zod/mini';
import {advice, type Verdict} from '../../../documents/verdict/verdicts.js';
import type {handoffOperations} from '../../operations/handoffs.js';
import {amount, flag, id, line, list, orNull, resultsOf, text, time} from './fields.js';

const status = z.object({
	verdict: z.enum(Object.keys(advice) as Verdict[]),
	reasons: list(line),
	advice: line,
	handoff: orNull(id),
	task: line,
	path: line,
	generation: orNull(amount),
	writtenAt: orNull(time),
	branch: orNull(line),
	currentBranch: orNull(line),
	labels: z.object({Verified: amount, Reported: amount, Inferred: amount, Unknown: amount}),
	redactions: amount,
	conversation: orNull(line),
	drift: z.object({commits: list(line, 100_000), files: list(line, 100_000)}),
	staleChecks: list(z.object({command: text, reason: line})),
});

const named = z.object({id, task: line, path: line});

export const handoffResults = resultsOf<typeof handoffOperations>()({
	judgeHandoff: z.object({status, needsAgreement: flag}),
	readDocument: text,
	readFirstLine: line,
	restoreDocument: z.object({restored: flag}),
	setArchived: list(named),
	archiveConsumed: list(named),
	listPrunable: list(z.extend(named, {lines: list(line)})),
	prune: list(named),
});
