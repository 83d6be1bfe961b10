// One search on every machine at once. Each report has what has come so far, so a slow machine holds up no match.
import {explain} from '../../errors.js';
import type {SearchReport} from '../../features/recall/search.js';
import type {Project} from '../../store/project.js';
import {pause} from '../../system/wait.js';
import type {Input} from '../operations.js';
import {qualify} from './qualify.js';

/** Gives the next report of one machine's search, and null after the last. */
export type SearchPart = {project: Project; machine: string | null; pull: () => Promise<SearchReport | null>};

const reportInterval = 150;

const nothingYet: SearchReport = {matches: [], read: null, more: false, warnings: [], isDone: false};

/** A far match belongs to the project here that has its machine. */
function placeReport(report: SearchReport, machine: string, {root, store}: Project): SearchReport {
	const matches = report.matches.map(match => ({
		...match,
		session: match.session && qualify(machine, match.session),
		sessionName: match.sessionName && qualify(machine, match.sessionName),
		project: root,
		store,
	}));
	return {...report, matches, warnings: report.warnings.map(warning => `on ${machine}, ${warning}`)};
}

function joinReports(reports: SearchReport[], limit: number): SearchReport {
	const seen = new Set<string>();
	const matches = reports
		.flatMap(report => report.matches)
		// A handoff that has crossed has the same words on two machines.
		.filter(({handoff, text}) => !handoff || (!seen.has(handoff + text) && seen.add(handoff + text)))
		.sort((one, other) => other.at - one.at);
	return {
		matches: matches.slice(0, limit),
		read: reports.find(({read, isDone}) => read && !isDone)?.read ?? null,
		more: matches.length > limit || reports.some(({more}) => more),
		warnings: reports.flatMap(({warnings}) => warnings),
		isDone: reports.every(({isDone}) => isDone),
	};
}

export async function* searchAll(
	parts: SearchPart[],
	{limit}: Input<'pullSearch'>,
	signal: AbortSignal,
): AsyncGenerator<SearchReport> {
	const reports = parts.map(() => nothingYet);

	async function follow({project, machine, pull}: SearchPart, index: number): Promise<void> {
		try {
			while (!signal.aborted && !reports[index]?.isDone) {
				const report = await pull();
				if (!report) return;
				reports[index] = machine === null ? report : placeReport(report, machine, project);
			}
		} catch (error) {
			const warning = `${machine ? `${machine} was not searched: ` : ''}${explain(error).message}`;
			reports[index] = {...nothingYet, warnings: [warning], isDone: true};
		}
	}

	const searching = Promise.all(parts.map(follow));
	while (!signal.aborted) {
		await Promise.race([searching, pause(reportInterval)]);
		const report = joinReports(reports, limit);
		yield report;
		if (report.isDone) return;
	}
}
