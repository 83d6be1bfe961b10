import * as z from 'zod/mini';
import {ForklineError, usageError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {findHandoff, keptHandoffs, readHandoff} from '../../model/find.js';
import {currentState, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import {argument, operation, option, toggle} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {idSchema} from '../../system/ids.js';
import {findDraft} from '../sessions/draft.js';
import {stopSession} from '../sessions/stop.js';
import {endFork} from './end-fork.js';
import {handoffsSchema, viewHandoffs} from './fields.js';
import {keepAnyEdits} from './store.js';
import {nameHandoffs} from './text.js';

export async function setArchived(project: Project, ids: readonly string[], archived: boolean): Promise<Handoff[]> {
	await keepAnyEdits(
		project,
		ids.map(id => readHandoff(project, id)),
	);
	const starting = await changeJournal(project, async journal => {
		const receivers: Session[] = [];
		for (const id of archived ? ids : [])
			receivers.push(...(await endFork(project, journal, findHandoff(journal, id))));
		record(project, ...ids.map(handoff => ({type: 'handoff.archived', handoff, archived}) as const));
		return receivers;
	});
	for (const receiver of starting) {
		// With no hooks it reports no prompt, and may well be at work.
		const isUnhooked = receiver.run?.bound && !receiver.run.hooked;
		if (!isUnhooked && !(await findDraft(project, receiver))) await stopSession(project, receiver.id);
	}
	return ids.map(id => readHandoff(project, id));
}

/** Archiving ends a fork that is on its way. It never moves or deletes the document. */
function archiveHandoff(project: Project, query: string, force = false): Promise<Handoff[]> {
	const handoff = readHandoff(project, query);
	const state = currentState(handoff);
	if (state !== 'consumed' && !handoff.takers && !force && handoff.archivedAt === undefined) {
		throw new ForklineError(
			'not-consumed',
			`"${handoff.task}" is ${state}, not consumed`,
			hint`to archive it all the same, run ${step('archive', {'--force': true, handoff: handoff.id})}`,
		);
	}
	return setArchived(project, [handoff.id], true);
}

function archiveConsumed(project: Project): Promise<Handoff[]> {
	const consumed = keptHandoffs(readJournal(project)).filter(
		handoff => handoff.archivedAt === undefined && currentState(handoff) === 'consumed',
	);
	return setArchived(
		project,
		consumed.map(({id}) => id),
		true,
	);
}

function unarchiveHandoff(project: Project, query: string): Promise<Handoff[]> {
	const journal = readJournal(project);
	const archived = keptHandoffs(journal).filter(handoff => handoff.archivedAt !== undefined);
	// A task's name may also be that of a newer handoff.
	const named = archived.findLast(handoff => handoff.task === query) ?? findHandoff(journal, query);
	return setArchived(project, [named.id], false);
}

export const archive = operation({
	name: 'archive',
	summary: 'put a handoff away; its document stays where it is',
	input: z.object({
		handoff: option('[handoff]', undefined, {names: 'handoff'}),
		consumed: toggle('--consumed', 'every consumed handoff'),
		force: toggle('--force', 'even if it is not consumed'),
	}),
	output: handoffsSchema,
	effect: 'writes',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {handoff, consumed = false, force}) {
		if (consumed === (handoff !== undefined))
			throw usageError(
				'archive takes one handoff, or --consumed',
				hint`run ${step('handoffs', {'--machine': false})} to see them`,
			);
		return viewHandoffs(
			project,
			await (handoff === undefined ? archiveConsumed(project) : archiveHandoff(project, handoff, force)),
		);
	},
	text: ({handoffs}) =>
		[
			nameHandoffs('Archived', handoffs, 'No consumed handoffs to archive.'),
			handoffs.flatMap(({id, task, shared}) =>
				shared ? `${task} is still shared on ${shared.remote}. To take it off, run \`forkline unshare ${id}\`.` : [],
			),
		].flat(),
});

export const unarchive = operation({
	name: 'unarchive',
	summary: 'bring an archived handoff back',
	input: z.object({handoff: argument('<handoff>', undefined, {names: 'archived'})}),
	output: handoffsSchema,
	effect: 'writes',
	offeredTo: ['shell', 'remote'],
	run: async ({project}, {handoff}) => viewHandoffs(project, await unarchiveHandoff(project, handoff)),
	text: ({handoffs}) => nameHandoffs('Brought back', handoffs),
});

export const archiveSome = operation({
	name: 'setArchived',
	summary: 'archive those of some handoffs that this machine has, whatever their state, or bring them back',
	input: z.object({handoffs: z.array(idSchema), archived: z.boolean()}),
	output: handoffsSchema,
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run({project}, {handoffs, archived}) {
		const own = keptHandoffs(readJournal(project)).flatMap(({id}) => (handoffs.includes(id) ? id : []));
		return viewHandoffs(project, own.length > 0 ? await setArchived(project, own, archived) : []);
	},
});
