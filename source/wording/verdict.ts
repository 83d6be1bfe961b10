import type {DocumentStatus, NoSingleDocument} from '../features/handoffs/verdict.js';
import {count} from '../text/template.js';
import {age} from '../text/time.js';

export function writtenAgo(time: number | null): string {
	if (time === null) return 'never written';
	const elapsed = age(time, Date.now());
	return elapsed === 'now' ? 'written just now' : `written ${elapsed} ago`;
}

/** A verdict with its reasons, then what is known of the document. */
export function verdictLines(status: DocumentStatus | NoSingleDocument): string[] {
	const lines = [`Verdict: ${status.verdict}. ${status.advice}`, ...status.reasons.map(reason => `  - ${reason}`)];
	if (!('task' in status)) return lines;
	const generation = status.generation ? `, generation ${status.generation}` : '';
	const labelCounts = Object.entries(status.labels).map(([label, amount]) => `${amount} ${label}`);
	lines.push(
		`Task: ${status.task}${generation}, ${writtenAgo(status.writtenAt)}`,
		`Branch: ${status.branch ?? 'none recorded'}`,
		`Facts: ${labelCounts.join(', ')}`,
	);
	if (status.redactions > 0) lines.push(`Redacted: ${count(status.redactions, 'secret')}`);
	for (const {command, reason} of status.staleChecks) lines.push(`Recheck: \`${command}\`, since ${reason}`);
	return lines;
}
