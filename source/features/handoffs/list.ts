import * as z from 'zod/mini';
import {machineField, operation, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {table} from '../../text/table.js';
import {refresh} from '../../tracker/refresh.js';
import {deliveryWords, handoffProgress} from '../../tracker/view-words.js';
import {type HandoffView, listHandoffs} from '../../tracker/views.js';
import {describeMisplaced} from '../project/misplaced.js';
import {addVerdicts} from './check.js';
import {statusSchema} from './fields.js';
import {labelCounts, writtenAgo} from './text.js';

const describeState = ({state, archived}: HandoffView) => (archived ? `${state}, archived` : state);

function describeEdge({sentTo, cameFrom}: HandoffView): string {
	if (sentTo) return `, to ${sentTo.machine}`;
	return cameFrom ? `, from ${cameFrom.machine}` : '';
}

const row = (handoff: HandoffView) => [
	handoff.task,
	handoff.id,
	describeState(handoff) + describeEdge(handoff),
	handoff.documentExists ? 'document exists' : 'no document',
	deliveryWords(handoff),
	handoff.failure ?? (handoffProgress(handoff, Date.now()) || handoff.path),
];

function describeNone(machine: string | null): string {
	const misplaced = machine === null && describeMisplaced();
	if (misplaced) return `No handoffs are filed under this path: ${misplaced.cause}; ${misplaced.hint}.`;
	return 'No handoffs. Make one with `forkline fork <session>`.';
}

type Judged = Awaited<ReturnType<typeof addVerdicts>>[number];

const judgedRow = (handoff: Judged) => [
	handoff.task,
	handoff.id,
	describeState(handoff),
	handoff.verdict,
	writtenAgo(handoff.writtenAt),
	handoff.branch ?? 'no branch',
	labelCounts(handoff),
	`${handoff.staleChecks.length} to recheck`,
];

function judgedSchema() {
	const {verdict, reasons, advice, writtenAt, branch, labels, staleChecks, drift} = statusSchema().shape;
	return z.extend(safe.handoff.def.getter(), {verdict, reasons, advice, writtenAt, branch, labels, staleChecks, drift});
}

export const listAll = operation({
	name: 'handoffs',
	summary: 'list handoffs, each with its two facts',
	input: z.object({
		machine: machineField(),
		all: toggle('--all', 'include archived handoffs'),
		verdicts: toggle('--verdicts', "show each one's verdict, age, branch and counts of facts"),
	}),
	output: () => z.object({handoffs: safe.list(z.union([judgedSchema(), safe.handoff]), 20_000)}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, {all, verdicts}): Promise<{handoffs: (HandoffView | Judged)[]}> {
		await refresh(project);
		const handoffs = listHandoffs(project).filter(handoff => all || !handoff.archived);
		return {handoffs: verdicts ? await addVerdicts(project, handoffs, folder) : handoffs};
	},
	text: ({handoffs}, {machine}) =>
		table(
			handoffs.map(handoff => ('verdict' in handoff ? judgedRow(handoff) : row(handoff))),
			describeNone(machine),
		),
});
