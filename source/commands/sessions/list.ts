import {type Command, Option} from 'commander';
import {movedFrom} from '../../features/doctor/misplaced.js';
import {catchUp} from '../../features/sessions/catch-up.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {journalLog, journalPath, readJournal} from '../../model/journal.js';
import {type Status, statuses} from '../../model/sessions/status.js';
import {openProject, type Project} from '../../store/project.js';
import {count} from '../../text/template.js';
import {listSessions} from '../../tracker/lists.js';
import {readListingFailure} from '../../tracker/refresh.js';
import type {SessionView} from '../../tracker/views.js';
import {print, remark} from '../shared/output.js';
import type {ProjectListing} from './tree-text.js';

type Options = {
	all?: boolean;
	find?: string;
	status?: Status;
	hideEnded?: boolean;
	past?: boolean;
	allProjects?: boolean;
	mermaid?: boolean;
};

async function filterSessions(project: Project, sessions: SessionView[], options: Options): Promise<SessionView[]> {
	const {all, find: text, status, hideEnded} = options;
	const visible = sessions.filter(session => all || !session.hidden);
	if (!text && !status && !hideEnded) return visible;
	const {sessionScore} = await import('../../wording/filter.js');
	const {readBranch} = await import('../../git/checkout.js');
	const journal = readJournal(project);
	return visible.filter(session => {
		const goal = getHandoff(journal, session.handoff ?? undefined)?.goal;
		return sessionScore({text, status, hideEnded}, session, goal, readBranch(session.cwd)) > 0;
	});
}

async function listProject(project: Project, options: Options): Promise<ProjectListing> {
	const all = listSessions(project);
	return {root: project.root, all, shown: await filterSessions(project, all, options)};
}

/** Brings the project up to date, and warns of whatever may be missing from its list. */
async function prepareProject(project: Project, options: Options): Promise<void> {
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

async function listEveryProject(options: Options): Promise<void> {
	const {allProjects, refreshProjects} = await import('../../tracker/projects.js');
	await refreshProjects();
	const listings = await Promise.all(allProjects().map(project => listProject(project, options)));
	const sessions = listings.flatMap(({root, shown}) => shown.map(session => ({...session, project: root})));
	await print({sessions}, async () => {
		const {mermaidLines, treeLines} = await import('./tree-text.js');
		return options.mermaid ? mermaidLines(listings) : listings.flatMap(each => ['', each.root, ...treeLines(each)]);
	});
}

async function list(options: Options): Promise<void> {
	const project = openProject();
	await prepareProject(project, options);
	if (options.allProjects) return listEveryProject(options);
	const listing = await listProject(project, options);
	await print({sessions: listing.shown}, async () => {
		const {mermaidLines, treeLines} = await import('./tree-text.js');
		return options.mermaid ? mermaidLines([listing]) : treeLines(listing);
	});
}

export function define(command: Command): void {
	command
		.description("list this project's sessions as a tree")
		.option('--all', 'include hidden sessions')
		.option('--find <text>', 'only those whose name, goal or branch fits, loosely')
		.addOption(new Option('--status <status>', 'only those in this status').choices(statuses))
		.option('--hide-ended', 'leave out ended sessions')
		.option('--past', 'first look for past conversations that Forkline has not seen')
		.option('--all-projects', 'every project on this machine')
		.option('--all-machines', 'with the sessions on other machines')
		.option('--mermaid', 'print the tree as a Mermaid flowchart')
		.action(list);
}
