// What the commands on documents share: how they name a document, and what another machine may answer.

import * as z from 'zod/mini';
import {advice, type Verdict} from '../../documents/verdict/verdicts.js';
import {usageError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {field, option} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {handoffView} from '../../tracker/views.js';
import type {DocumentQuery} from './find-document.js';

export const documentFields = () => ({
	document: option('[handoff-or-file]', undefined, {names: 'handoff'}),
	task: option('--task <slug>', "the task's handoff", {names: 'handoff'}),
});

export const documentQuery = (cwd: string, {document, task}: {document?: string; task?: string}): DocumentQuery => ({
	cwd,
	query: document,
	task,
});

export function generationField(syntax: string, help: string) {
	function parse(text: string): number {
		if (/^\d{1,9}$/.test(text)) return Number(text);
		throw usageError(`"${text}" is not a generation`, hint`give a whole number; ${step('handoff history')} lists them`);
	}
	return field(z.optional(z.int()), {syntax, help, parse});
}

export const viewHandoffs = (project: Project, handoffs: readonly Handoff[]) => ({
	handoffs: handoffs.map(handoff => handoffView(project, readJournal(project), handoff)),
});

export const handoffsSchema = () => z.object({handoffs: safe.list(safe.handoff, 20_000)});

export const findingsSchema = () =>
	safe.list(z.object({rule: safe.line, line: safe.amount, message: safe.text}), 100_000);

export const statusSchema = () =>
	z.object({
		verdict: z.enum(Object.keys(advice) as Verdict[]),
		reasons: safe.list(safe.line),
		advice: safe.line,
		handoff: safe.orNull(safe.id),
		task: safe.line,
		path: safe.line,
		generation: safe.orNull(safe.amount),
		writtenAt: safe.orNull(safe.time),
		branch: safe.orNull(safe.line),
		currentBranch: safe.orNull(safe.line),
		labels: z.object({Verified: safe.amount, Reported: safe.amount, Inferred: safe.amount, Unknown: safe.amount}),
		redactions: safe.amount,
		conversation: safe.orNull(safe.line),
		drift: z.object({commits: safe.list(safe.line, 100_000), files: safe.list(safe.line, 100_000)}),
		staleChecks: safe.list(z.object({command: safe.text, reason: safe.line})),
	});
