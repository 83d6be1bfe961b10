import {dirname} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import * as z from 'zod/mini';
import {removeStoredFiles} from '../../documents/generations.js';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {keptHandoffs} from '../../model/find.js';
import {refuseLinks} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {removeTransfer} from '../../model/handoffs/transfer.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {listLineEnds} from '../../model/line-of-work.js';
import {machineField, operation, toggle, yesField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {idSchema} from '../../system/ids.js';
import {count} from '../../text/template.js';
import {listStartingReceivers} from './end-fork.js';
import {handoffsSchema, viewHandoffs} from './fields.js';
import {lostHistoryLines} from './text.js';

/** Archived handoffs whose documents Forkline stored, unless one that is not archived, or is being opened, points at the same file. */
function prunable(journal: Journal): Handoff[] {
	const handoffs = keptHandoffs(journal);
	const isNeeded = (handoff: Handoff) =>
		handoff.archivedAt === undefined || listStartingReceivers(journal, handoff).length > 0;
	const needed = new Set(handoffs.filter(isNeeded).map(({path}) => dirname(path)));
	return handoffs.filter(({stored, path}) => stored && !needed.has(dirname(path)));
}

/** The lines of work that would lose history with these handoffs, by the names of their newest sessions. */
function nameAffectedLines(journal: Journal, handoffs: readonly Handoff[]): string[] {
	return listLineEnds(journal, handoffs).map(({name}) => name);
}

/** Deletes the prunable handoffs, if they are still the ones that were agreed to. */
const deleteAgreed = (project: Project, agreed: readonly string[]) =>
	changeJournal(project, journal => {
		const chosen = prunable(journal);
		if (
			!isDeepStrictEqual(
				chosen.map(({id}) => id),
				agreed,
			)
		) {
			const cause = 'things have changed since you were asked, so nothing was done';
			throw new ForklineError('plan-changed', cause, 'ask again, to see what it would delete now');
		}
		for (const {path} of chosen) refuseLinks(project, dirname(path));
		for (const handoff of chosen) {
			removeStoredFiles(project, handoff);
			removeTransfer(project, handoff.id);
			record(project, {type: 'handoff.pruned', handoff: handoff.id});
		}
	});

export const prune = operation({
	name: 'prune',
	summary: 'list the archived documents that Forkline stored, then delete them for good',
	input: z.object({
		machine: machineField(),
		yes: yesField('delete without asking'),
		force: toggle('--force', 'the same as --yes'),
		agreed: z.optional(z.array(idSchema)),
	}),
	output: () => z.extend(handoffsSchema(), {lines: safe.list(safe.line), deleted: safe.list(safe.id, 20_000)}),
	effect: 'destroys',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {agreed}) {
		const journal = readJournal(project);
		const plan = {...viewHandoffs(project, prunable(journal)), lines: nameAffectedLines(journal, prunable(journal))};
		if (agreed) await deleteAgreed(project, agreed);
		return {...plan, deleted: agreed ?? []};
	},
	question({handoffs, lines, deleted}, {input}) {
		if (handoffs.length === deleted.length) return undefined;
		return {
			lines: [...handoffs.map(({path}) => path), ...lostHistoryLines(lines)],
			text: `Delete ${count(handoffs.length, 'document')} for good?`,
			yes: 'Delete',
			agreed: {agreed: handoffs.map(({id}) => id)},
			isAnswered: Boolean(input.yes || input.force),
		};
	},
	text({handoffs, deleted}, {machine}) {
		if (deleted.length > 0) return `Deleted ${count(deleted.length, 'document')}.`;
		if (handoffs.length === 0) return 'Nothing to prune.';
		return `${hint`Nothing was deleted. To delete these, run ${step('prune', {'--yes': true, '--machine': false})}.`.on(machine)}`;
	},
});
