import * as z from 'zod/mini';
import {machineField, operation, option, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {table} from '../../text/table.js';
import {refresh, unlessDiskRefuses} from '../../tracker/refresh.js';
import {deliveryWords, describeSharing, handoffProgress} from '../../tracker/view-words.js';
import {type HandoffView, listHandoffs} from '../../tracker/views.js';
import {addVerdicts} from '../handoffs/check.js';
import {statusSchema} from '../handoffs/fields.js';
import {adoptCommitted} from '../handoffs/find-document.js';
import {labelCounts, writtenAgo} from '../handoffs/text.js';
import {describeMisplaced} from '../project/misplaced.js';
import {listShared} from '../share/look.js';

const describeState = ({state, archived}: HandoffView) => (archived ? `${state}, archived` : state);

function describeEdge(handoff: HandoffView): string {
	const {sentTo, cameFrom} = handoff;
	const sharing = describeSharing(handoff);
	if (sharing) return `, ${sharing}`;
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
		remote: option('--remote <name>', 'list those that are shared on this git remote, which the screen then follows', {
			conflicts: 'machine',
		}),
		all: toggle('--all', 'include archived handoffs, or with --remote replaced ones'),
		verdicts: toggle('--verdicts', "show each one's verdict, age, branch and counts of facts", {conflicts: 'remote'}),
	}),
	output: () => z.object({handoffs: safe.list(z.union([judgedSchema(), safe.handoff]), 20_000)}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, {all, verdicts}): Promise<{handoffs: (HandoffView | Judged)[]}> {
		await refresh(project);
		await unlessDiskRefuses(() => adoptCommitted(project));
		const handoffs = listHandoffs(project).filter(handoff => all || !handoff.archived);
		return {handoffs: verdicts ? await addVerdicts(project, handoffs, folder) : handoffs};
	},
	text: ({handoffs}, {machine}) =>
		table(
			handoffs.map(handoff => ('verdict' in handoff ? judgedRow(handoff) : row(handoff))),
			describeNone(machine),
		),
	async shell(shell) {
		const {remote, all} = shell.input;
		if (remote === undefined) return shell.show(await shell.run());
		const shared = shell.turnTo(listShared, {remote, all});
		await shared.show(await shared.run());
	},
});
