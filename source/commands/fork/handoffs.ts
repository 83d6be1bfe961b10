import type {Command} from 'commander';
import {openProject, type Project} from '../../store/project.js';
import {refresh} from '../../tracker/refresh.js';
import {type HandoffView, listHandoffs} from '../../tracker/views.js';
import {deliveryWords, handoffProgress} from '../../wording/states.js';
import {describeMisplaced} from '../shared/misplaced.js';
import {withMachine} from '../shared/options.js';
import {print} from '../shared/output.js';
import {table} from '../shared/table.js';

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

function describeNone(): string {
	const misplaced = describeMisplaced();
	if (misplaced) return `No handoffs are filed under this path: ${misplaced.cause}; ${misplaced.hint}.`;
	return 'No handoffs. Make one with `forkline fork <session>`.';
}

async function printVerdicts(project: Project, views: HandoffView[]): Promise<void> {
	// Reading documents is slow to load, and the plain list reads none.
	const {addVerdicts} = await import('../../features/handoffs/check.js');
	const {labelCounts, writtenAgo} = await import('../../wording/verdict.js');
	const handoffs = await addVerdicts(project, views, process.cwd());
	const rows = handoffs.map(handoff => [
		handoff.task,
		handoff.id,
		describeState(handoff),
		handoff.verdict,
		writtenAgo(handoff.writtenAt),
		handoff.branch ?? 'no branch',
		labelCounts(handoff),
		`${handoff.staleChecks.length} to recheck`,
	]);
	await print({handoffs}, () => table(rows, describeNone()));
}

export function define(command: Command): void {
	withMachine(command)
		.description('list handoffs, each with its two facts')
		.option('--all', 'include archived handoffs')
		.option('--verdicts', "show each one's verdict, age, branch and counts of facts")
		.action(async ({all, verdicts}: {all?: boolean; verdicts?: boolean}) => {
			const project = openProject();
			await refresh(project);
			const handoffs = listHandoffs(project).filter(handoff => all || !handoff.archived);
			if (verdicts) return printVerdicts(project, handoffs);
			return print({handoffs}, () => table(handoffs.map(row), describeNone()));
		});
}
