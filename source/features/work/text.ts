// The lines that say where a work item stands.

import {type Forge, pullRequestWords} from '../../git/pull-request.js';
import {currentPhase, pendingSteps, type WorkItem} from './item.js';
import {type Inspection, staleReason} from './resume.js';

const branchField = (item: WorkItem) => `Branch: ${item.branch ?? 'none'}`;
const pullRequestField = (item: WorkItem) => (item.pr ? `PR: #${item.pr}` : 'PR: none');
const pendingField = (item: WorkItem) => `Pending: ${pendingSteps(item).join(', ') || 'none'}`;

export function summaryLine(item: WorkItem): string {
	const phase = `Phase: ${currentPhase(item)}`;
	return [`Work item: ${item.id}`, phase, branchField(item), pullRequestField(item), pendingField(item)].join(' · ');
}

export const noEvidenceLine = (phase: string) =>
	`${phase} is recorded as finished with no evidence; add some with \`forkline work advance ${phase} --evidence TEXT\``;

export function adviceLines(item: WorkItem, {branchGone, switchTo, stale, forge}: Inspection): string[] {
	const lines: string[] = [];
	if (branchGone) {
		lines.push(
			`The branch ${item.branch} is gone, so the work must be planned again. What was recorded stays in the item's events.`,
		);
	}
	if (switchTo) lines.push(`Switch to ${switchTo} first.`);
	lines.push(...stale.map(staleReason));
	if (forge.pr) {
		const reminder = forge.pr.state === 'OPEN' ? ' Use it; open no other.' : '';
		lines.push(`Pull request ${pullRequestWords(forge.pr)}.${reminder}`);
	}
	if (forge.unavailable) lines.push(`The forge is unavailable: ${forge.unavailable}.`);
	return lines;
}

export function inspectionLines(item: WorkItem, inspection: Inspection): string[] {
	const {next} = inspection;
	const goal = item.goal === item.id ? '' : `, ${item.goal}`;
	const goingBack = currentPhase(next) === currentPhase(item) ? '' : `, going back to ${currentPhase(next)}`;
	return [
		`Work item: ${item.id}${goal}`,
		`Phase: ${currentPhase(item)}${goingBack}`,
		branchField(item),
		pullRequestField(next),
		pendingField(next),
		...adviceLines(item, inspection),
	];
}

export function watchedLine({pr, unavailable}: Forge): string {
	if (pr) return `Pull request ${pullRequestWords(pr)}.`;
	return `There are no checks to watch: ${unavailable ?? 'no pull request was found'}.`;
}
