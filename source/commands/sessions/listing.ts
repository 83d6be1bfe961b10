import {movedFrom} from '../../features/doctor/misplaced.js';
import {catchUp} from '../../features/sessions/catch-up.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {journalLog, journalPath, readJournal} from '../../model/journal.js';
import type {Status} from '../../model/sessions/status.js';
import type {Project} from '../../store/project.js';
import {count} from '../../text/template.js';
import {readListingFailure, refresh} from '../../tracker/refresh.js';
import {listSessions, transferView} from '../../tracker/views.js';
import {remark} from '../shared/output.js';
import type {ListedSession, ProjectListing, SentEdge} from './tree-nodes.js';

export type ListOptions = {
	all?: boolean;
	find?: string;
	status?: Status;
	hideEnded?: boolean;
	past?: boolean;
	allProjects?: boolean;
	mermaid?: boolean;
};

/** Gives a session's goal and branch. It is made only when a filter needs it. */
type Describer = (session: ListedSession) => (string | null | undefined)[];

export async function filterSessions(
	sessions: ListedSession[],
	{all, find: text, status, hideEnded}: ListOptions,
	makeDescriber: () => Describer | Promise<Describer>,
): Promise<ListedSession[]> {
	const visible = sessions.filter(session => all || !session.hidden);
	if (!text && !status && !hideEnded) return visible;
	const {sessionScore} = await import('../../wording/filter.js');
	const describe = await makeDescriber();
	return visible.filter(session => sessionScore({text, status, hideEnded}, session, ...describe(session)) > 0);
}

function listSent(project: Project): SentEdge[] {
	return Object.values(readJournal(project).handoffs).flatMap(handoff => {
		const sentTo = handoff.sent && transferView(project, handoff).sentTo;
		return sentTo && handoff.source ? [{...sentTo, source: handoff.source}] : [];
	});
}

export async function listProject(project: Project, options: ListOptions): Promise<ProjectListing> {
	const all = listSessions(project);
	const shown = await filterSessions(all, options, async () => {
		const {readBranch} = await import('../../git/checkout.js');
		const journal = readJournal(project);
		return ({handoff, cwd}) => [getHandoff(journal, handoff ?? undefined)?.goal, readBranch(cwd)];
	});
	return {root: project.root, all, shown, sent: () => listSent(project)};
}

/** Brings the project up to date, and warns of whatever may be missing from its list. */
async function prepareProject(project: Project, options: ListOptions): Promise<void> {
	await catchUp(project);
	const isEmpty = Object.keys(readJournal(project).sessions).length === 0;
	// The conversations of a project that has moved are in its old store already.
	if ((options.past || options.find || isEmpty) && !movedFrom(project)) {
		await (await import('../../features/sessions/import-past.js')).importPast(project);
	}

	const {damaged} = journalLog.read(journalPath(project));
	if (damaged.length > 0) {
		remark(`warning: skipped ${count(damaged.length, 'damaged line')} of the journal; run \`forkline doctor\``);
	}
	const failure = readListingFailure(project);
	if (failure) remark(`warning: sessions may be missing, and statuses old: ${failure}; run \`forkline doctor\``);
}

/** The projects to list, each brought up to date. */
export async function chooseProjects(project: Project, options: ListOptions): Promise<Project[]> {
	await prepareProject(project, options);
	if (!options.allProjects) return [project];
	const {allProjects} = await import('../../store/project.js');
	// Those with nothing running are passed over, since each list of processes costs one.
	for (const each of allProjects()) if (Object.keys(readJournal(each).runs).length > 0) await refresh(each);
	return allProjects();
}

export const listedSessions = (listings: ProjectListing[], {allProjects}: ListOptions) =>
	listings.flatMap(({root, shown}) => (allProjects ? shown.map(session => ({...session, project: root})) : shown));

export async function drawListings(listings: ProjectListing[], options: ListOptions): Promise<string[]> {
	const {mermaidLines, treeLines} = await import('./tree-text.js');
	if (options.mermaid) return mermaidLines(listings);
	return listings.flatMap(each => (options.allProjects ? ['', each.root, ...treeLines(each)] : treeLines(each)));
}
