// One search on every machine at once. Each report has what has come so far, so a slow machine holds up no match.

import {setTimeout as pause} from 'node:timers/promises';
import {explain} from '../../errors.js';
import type {Match} from '../../features/recall/ranking.js';
import {qualify} from '../../model/address.js';
import type {Piece} from '../../operations.js';
import type {ProjectMatch, SearchReport} from '../state/state.js';
import type {ProjectApi} from './api.js';
import {listProjectApis} from './open.js';

const reportInterval = 150;

const nothingYet: SearchReport = {matches: [], read: null, more: false, warnings: [], isDone: false};

function joinReports(reports: SearchReport[], limit: number): SearchReport {
	// A handoff that has crossed has the same words on two machines.
	const isCopy = ({handoff, text}: ProjectMatch, earlier: SearchReport[]) =>
		handoff && earlier.some(({matches}) => matches.some(other => other.handoff === handoff && other.text === text));
	const matches = reports
		.flatMap((report, index) => report.matches.filter(match => !isCopy(match, reports.slice(0, index))))
		.sort((one, other) => other.at - one.at);
	return {
		matches: matches.slice(0, limit),
		read: reports.find(({read, isDone}) => read && !isDone)?.read ?? null,
		more: matches.length > limit || reports.some(({more}) => more),
		warnings: reports.flatMap(({warnings}) => warnings),
		isDone: reports.every(({isDone}) => isDone),
	};
}

type Request = {query: string; allProjects: boolean; limit: number; signal: AbortSignal};

/** Reports every moment, until it is done or the signal ends it. */
export async function searchEverywhere(api: ProjectApi, request: Request, onReport: (report: SearchReport) => void) {
	const {query, limit, signal} = request;
	const others = request.allProjects ? (await listProjectApis()).filter(({id}) => id !== api.id) : [];
	if (signal.aborted) return;
	const projects = [api, ...others];
	const remote = projects.flatMap(owner => owner.listMachines().map(({name}) => ({owner, machine: name})));
	const parts = [{owner: api, machine: null}, ...remote];
	const reports = parts.map(() => nothingYet);

	async function follow({owner, machine}: (typeof parts)[number], index: number): Promise<void> {
		const change = (patch: Partial<SearchReport>) => (reports[index] = {...nothingYet, ...reports[index], ...patch});
		/** Another machine's match belongs to the project here that has that machine. */
		function place(match: Match): ProjectMatch {
			const {id: store, root: project} = (!machine && projects.find(({root}) => root === match.project)) || owner;
			const address = (name: string | null) => name && qualify(machine, name);
			return {...match, session: address(match.session), sessionName: address(match.sessionName), project, store};
		}
		const onPiece = (found: Piece<'search'>) =>
			change('read' in found ? found : {matches: [...(reports[index]?.matches ?? []), ...found.matches.map(place)]});
		try {
			const input = {words: [query], allProjects: request.allProjects, limit};
			const {more, warnings} = await owner.call('search', input, {machine, signal, onPiece});
			change({
				more,
				warnings: warnings.map(warning => (machine ? `on ${machine}, ${warning}` : warning)),
				isDone: true,
			});
		} catch (error) {
			if (parts.length === 1) throw error;
			change({
				...nothingYet,
				warnings: [`${machine ? `${machine} was not searched: ` : ''}${explain(error).message}`],
				isDone: true,
			});
		}
	}

	const searching = Promise.all(parts.map(follow));
	for (let isDone = false; !isDone && !signal.aborted; ) {
		await Promise.race([searching, pause(reportInterval)]);
		const report = joinReports(reports, limit);
		onReport(report);
		isDone = report.isDone;
	}
}
