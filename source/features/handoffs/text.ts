import type {Finding} from '../../documents/verdict/weak-points.js';
import {qualify} from '../../model/address.js';
import {count} from '../../text/template.js';
import {age} from '../../text/time.js';
import type {HandoffView} from '../../tracker/views.js';
import type {DocumentStatus, NoSingleDocument} from './verdict.js';

export function writtenAgo(time: number | null): string {
	if (time === null) return 'never written';
	const elapsed = age(time, Date.now());
	return elapsed === 'now' ? 'written just now' : `written ${elapsed} ago`;
}

export const labelCounts = ({labels}: Pick<DocumentStatus, 'labels'>) =>
	Object.entries(labels)
		.map(([label, amount]) => `${amount} ${label}`)
		.join(', ');

export const recheckLine = ({command, reason}: DocumentStatus['staleChecks'][number]) =>
	`Recheck: \`${command}\`, since ${reason}`;

export const findingLine = ({rule, line, message}: Finding) => `line ${line}: ${message} (${rule})`;

const mostFindings = 20;

/** A document's weak points under a heading; nothing if it has none. */
export function findingLines(findings: readonly Finding[]): string[] {
	if (findings.length === 0) return [];
	const lines = findings.slice(0, mostFindings).map(findingLine);
	const rest = findings.length - lines.length;
	if (rest > 0) lines.push(`and ${rest} more, which \`forkline handoff check\` lists`);
	return ['Weak points of the document:', ...lines.map(line => `  - ${line}`)];
}

/** A verdict with its reasons, then what is known of the document. */
export function verdictLines(status: DocumentStatus | NoSingleDocument): string[] {
	const lines = [`Verdict: ${status.verdict}. ${status.advice}`, ...status.reasons.map(reason => `  - ${reason}`)];
	if (!('task' in status)) return lines;
	const generation = status.generation ? `, generation ${status.generation}` : '';
	lines.push(
		`Task: ${status.task}${generation}, ${writtenAgo(status.writtenAt)}`,
		`Branch: ${status.branch ?? 'none recorded'}`,
		`Facts: ${labelCounts(status)}`,
	);
	if (status.redactions > 0) lines.push(`Redacted: ${count(status.redactions, 'secret')}`);
	return [...lines, ...status.staleChecks.map(recheckLine)];
}

/** What `prune` says of the lines of work that would lose history, by the names of their newest sessions. */
export function lostHistoryLines(names: readonly string[]): string[] {
	if (names.length === 0) return [];
	return [`These lines of work will lose the conversations and words stored with them: ${names.join(', ')}`];
}

/** Such as "Archived refunds (a1b2c3d4)". */
export const nameHandoff = (verb: string, {machine, task, id}: HandoffView) =>
	`${verb} ${qualify(machine, task)} (${id})`;

export const nameHandoffs = (verb: string, handoffs: readonly HandoffView[], none = '') =>
	handoffs.length > 0 ? handoffs.map(handoff => nameHandoff(verb, handoff)) : none;
