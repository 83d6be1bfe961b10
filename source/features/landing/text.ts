import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {describeIgnored} from '../worktrees/text.js';
import type {Landing} from './merge.js';
import type {LandingPlan} from './plan.js';

/** At most `most` lines, indented. */
export function listSome(lines: string[], most: number): string[] {
	const shown = lines.length > most ? [...lines.slice(0, most - 1), `… and ${lines.length - most + 1} more`] : lines;
	return shown.map(line => `  ${line}`);
}

type Wording = {keep: boolean; most: number; isBrief?: boolean};

/** What happens to the worktree and to the sessions that the landing touches. */
function describeAftermath(
	{worktree, sessions, baseSessions, ignored}: LandingPlan,
	{keep, isBrief}: Wording,
): string[] {
	const neighbours = baseSessions.length > 0 ? [`The files change under ${baseSessions.join(', ')}.`] : [];
	if (keep) return [...neighbours, 'The worktree stays. Nothing is pushed.'];
	const stops = sessions.map(({name, hasBackground}) => {
		const background = hasBackground ? ', and its background work' : '';
		return `Stops ${name}, which is idle${background}. Its conversation stays.`;
	});
	return [
		...neighbours,
		...stops,
		`Removes ${worktree.path}.`,
		...describeIgnored(ignored, isBrief),
		'The branch stays. Nothing is pushed.',
	];
}

/** `most` limits each of the two lists. The consequences come first, so that a small screen cuts only the lists. */
export function describePlan(plan: LandingPlan, wording: Wording): string[] {
	const {base, checkout, commits, files, possibleConflicts} = plan;
	const {most} = wording;
	const doubts = ['If git cannot merge these, nothing is changed:', ...listSome(possibleConflicts, most)];
	const fileLines = files.map(({status, path}) => `${status} ${path}`);
	return [
		checkout ? `Into ${base}, in ${checkout}.` : `Into ${base}, which is checked out nowhere.`,
		...describeAftermath(plan, wording),
		...(possibleConflicts.length > 0 ? doubts : []),
		count(commits.length, 'commit'),
		...listSome(commits, most),
		count(files.length, 'file'),
		...listSome(fileLines, most),
	];
}

export const describeConflict = ({branch, base, conflicts}: LandingPlan) =>
	`${branch} conflicts with ${base} in ${count(conflicts.length, 'file')}`;

/** The one line that asks a session to resolve the conflict. */
export function writeConflictMessage({branch, base, conflicts}: LandingPlan): string {
	const named = conflicts.slice(0, 5).map(path => path.slice(-200));
	const rest = conflicts.length > named.length ? ` and ${conflicts.length - named.length} more` : '';
	const files = `${named.join(', ')}${rest}`;
	return printable(`${branch} conflicts with ${base} in ${files}. Merge ${base} into it, resolve that, and commit.`);
}

export const findSessionToTell = ({sessions}: LandingPlan) => sessions.findLast(({takesMessages}) => takesMessages);

export function describeLanding({worktree, base, commit, removed, stopped, keptBecause}: Landing): string {
	const parts = [`Landed ${worktree.branch} in ${base} as ${commit.slice(0, 7)}`];
	if (stopped.length > 0) parts.push(`stopped ${stopped.join(', ')}`);
	if (removed) parts.push('removed its worktree');
	if (keptBecause) parts.push(`its worktree stays, since ${keptBecause}`);
	return parts.join('; ');
}
