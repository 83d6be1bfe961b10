import * as z from 'zod/mini';
import {shutOutWarning} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {journalLog, journalPath, readJournal} from '../../model/journal.js';
import {statuses} from '../../model/sessions/status.js';
import {type Context, field, option, toggle} from '../../operation.js';
import {allProjects, type Project} from '../../store/project.js';
import {isSandboxed} from '../../system/namespace.js';
import {count} from '../../text/template.js';
import {sessionScore} from '../../tracker/filter.js';
import {readListingFailure, refresh} from '../../tracker/refresh.js';
import {isShutOut} from '../../tracker/sandbox.js';
import {listSessions, transferView} from '../../tracker/views.js';
import {movedFrom} from '../project/misplaced.js';
import {catchUp} from '../sessions/catch-up.js';
import {importPast} from '../sessions/import-past.js';
import type {ListedSession, ProjectListing, SentEdge} from './tree-text.js';

export const listInput = z.object({
	all: toggle('--all', 'include hidden sessions'),
	find: option('--find <text>', 'only those whose name, goal or branch fits, loosely'),
	status: field(z.optional(z.enum(statuses)), {
		syntax: '--status <status>',
		help: 'only those in this status',
		choices: statuses,
	}),
	hideEnded: toggle('--hide-ended', 'leave out ended sessions'),
	past: toggle('--past', 'first look for past conversations that Forkline has not seen'),
	allProjects: toggle('--all-projects', 'every project on this machine'),
	allMachines: toggle('--all-machines', 'with the sessions on other machines'),
	mermaid: toggle('--mermaid', 'print the tree as a Mermaid flowchart'),
});

export type ListOptions = z.infer<typeof listInput>;

/** Gives a session's goal and branch. It is made only when a filter needs it. */
type Describer = (session: ListedSession) => (string | null | undefined)[];

export async function filterSessions(
	sessions: ListedSession[],
	{all, find: text, status, hideEnded}: ListOptions,
	makeDescriber: () => Describer | Promise<Describer>,
): Promise<ListedSession[]> {
	const visible = sessions.filter(session => all || !session.hidden);
	if (!text && !status && !hideEnded) return visible;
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
		const journal = readJournal(project);
		return ({handoff, cwd}) => [getHandoff(journal, handoff ?? undefined)?.goal, readBranch(cwd)];
	});
	return {root: project.root, all, shown, sent: () => listSent(project)};
}

/** Brings the project up to date, and warns of whatever may be missing from its list. */
async function prepareProject({project, remark}: Context, options: ListOptions): Promise<void> {
	if (isSandboxed() && isShutOut(project)) remark(shutOutWarning);
	await catchUp(project);
	const isEmpty = Object.keys(readJournal(project).sessions).length === 0;
	// The conversations of a project that has moved are in its old store already.
	if ((options.past || options.find || isEmpty) && !movedFrom(project)) {
		await importPast(project);
	}

	const {damaged} = journalLog.read(journalPath(project));
	if (damaged.length > 0) {
		remark(`warning: skipped ${count(damaged.length, 'damaged line')} of the journal; run \`forkline doctor\``);
	}
	const failure = readListingFailure(project);
	if (failure) remark(`warning: sessions may be missing, and statuses old: ${failure}; run \`forkline doctor\``);
}

/** The projects to list, each brought up to date. */
export async function chooseProjects(context: Context, options: ListOptions): Promise<Project[]> {
	const {project} = context;
	await prepareProject(context, options);
	if (!options.allProjects) return [project];
	// Those with nothing running are passed over, since each list of processes costs one.
	for (const each of allProjects()) if (Object.keys(readJournal(each).runs).length > 0) await refresh(each);
	return allProjects();
}
