import * as z from 'zod/mini';
import {readHandoff} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, type Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import {defineOperation, handoffInput, noInput} from './operation.js';

const identify = ({id, task, path}: Handoff) => ({id, task, path});

export const handoffOperations = {
	/** The verdict for the folder that a receiver would start in. With `needsAgreement`, ask the user before opening. */
	judgeHandoff: defineOperation(handoffInput, async ({project}, input) => {
		const {isSafeToOpen} = await import('../../documents/verdict/verdicts.js');
		const {receiverFolder} = await import('../../features/fork/open.js');
		const {handoffDocument} = await import('../../features/handoffs/find-document.js');
		const {judgeDocument} = await import('../../features/handoffs/verdict.js');
		const handoff = readHandoff(project, input.handoff);
		const status = await judgeDocument(project, handoffDocument(handoff), receiverFolder(project, handoff));
		return {status, needsAgreement: documentExists(handoff) && !isSafeToOpen(status.verdict)};
	}),

	readDocument: defineOperation(handoffInput, async ({project}, {handoff}) => {
		const {readDocument} = await import('../../documents/parse/read.js');
		return readDocument(readHandoff(project, handoff).path);
	}),

	readFirstLine: defineOperation(handoffInput, async ({project}, {handoff}) =>
		firstLine(readHandoff(project, handoff)),
	),

	restoreDocument: defineOperation(handoffInput, async ({project}, {handoff}) => {
		const {restoreFiles} = await import('../../features/handoffs/restore.js');
		const restored = await restoreFiles(project, [readHandoff(project, handoff)]);
		return {restored: restored.length > 0};
	}),

	setArchived: defineOperation(
		z.object({handoffs: z.array(z.string()), archived: z.boolean()}),
		async ({project}, {handoffs, archived}) => {
			const {setArchived} = await import('../../features/handoffs/archive.js');
			const ids = handoffs.map(handoff => readHandoff(project, handoff).id);
			return (await setArchived(project, ids, archived)).map(identify);
		},
	),

	archiveConsumed: defineOperation(noInput, async ({project}) => {
		const {archiveConsumed} = await import('../../features/handoffs/archive.js');
		return (await archiveConsumed(project)).map(identify);
	}),

	listPrunable: defineOperation(noInput, async ({project}) => {
		const {nameAffectedLines, prunable} = await import('../../features/handoffs/archive.js');
		const journal = readJournal(project);
		return prunable(journal).map(handoff => ({...identify(handoff), lines: nameAffectedLines(journal, [handoff])}));
	}),

	prune: defineOperation(z.object({handoffs: z.array(z.string())}), async ({project}, {handoffs}) => {
		const {prune} = await import('../../features/handoffs/archive.js');
		return (await prune(project, handoffs)).map(identify);
	}),
};
