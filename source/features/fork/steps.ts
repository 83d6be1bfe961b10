// The single steps of a fork, for the screen, where the user takes them one by one.

import * as z from 'zod/mini';
import {isSafeToOpen} from '../../documents/verdict/verdicts.js';
import {readHandoff} from '../../model/find.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {handoffField, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {handoffView, sessionView} from '../../tracker/views.js';
import {listWeakPoints} from '../handoffs/check.js';
import {statusSchema} from '../handoffs/fields.js';
import {handoffDocument} from '../handoffs/find-document.js';
import {judgeDocument} from '../handoffs/verdict.js';
import {withSetupProgress} from '../worktrees/setup-progress.js';
import {openHandoff, receiverFolder} from './receiver.js';
import {cancelScribe, draftDocument, startScribe} from './scribe.js';

const handoffInput = () => z.object({handoff: handoffField()});

const readView = (project: Project, id: string) => handoffView(project, readJournal(project), readHandoff(project, id));

export const judgeHandoff = operation({
	name: 'judgeHandoff',
	summary: 'give the verdict for the folder that a receiver would start in, and say whether to ask the user first',
	input: handoffInput(),
	output: () => z.object({status: statusSchema(), needsAgreement: safe.flag, weakPoints: safe.list(safe.line)}),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project}, input) {
		const handoff = readHandoff(project, input.handoff);
		const cwd = receiverFolder(project, handoff);
		const status = await judgeDocument(project, handoffDocument(handoff), cwd);
		const exists = documentExists(handoff);
		const weakPoints = exists ? await listWeakPoints(handoff, cwd).catch(() => []) : [];
		return {status, needsAgreement: exists && !isSafeToOpen(status.verdict), weakPoints};
	},
});

export const openReceiver = operation({
	name: 'openReceiver',
	summary: "open a receiver on the handoff's own machine; a second one only with `again`",
	input: z.extend(handoffInput(), {again: z.boolean()}),
	output: () => z.object({session: safe.session}),
	effect: 'starts',
	offeredTo: ['screen', 'remote'],
	async run(context, {handoff, again}) {
		const {project} = context;
		const evenIfArchived = readHandoff(project, handoff).archivedAt !== undefined;
		const receiver = await withSetupProgress(context, () => openHandoff(project, handoff, {again, evenIfArchived}));
		return {session: sessionView(project, receiver)};
	},
});

export const retryScribe = operation({
	name: 'retryScribe',
	summary: 'have the scribe try again, and then open a receiver',
	input: handoffInput(),
	output: () => z.null(),
	effect: 'starts',
	offeredTo: ['screen', 'remote'],
	run: ({project}, {handoff}) => startScribe(project, handoff, true).then(() => null),
});

export const stopScribe = operation({
	name: 'cancelScribe',
	summary: "stop a handoff's scribe",
	input: handoffInput(),
	output: () => z.object({handoff: safe.handoff}),
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run({project}, {handoff}) {
		const {id} = await cancelScribe(project, readHandoff(project, handoff).id);
		return {handoff: readView(project, id)};
	},
});

export const writeDraft = operation({
	name: 'draftDocument',
	summary: "write a handoff's document with no model",
	input: handoffInput(),
	output: () => z.null(),
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	run: ({project}, {handoff}) => draftDocument(project, handoff).then(() => null),
});
