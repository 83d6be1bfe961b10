import {type Command, Option} from 'commander';
import {journalLog, journalPath, readJournal} from '../../model/journal.js';
import {statuses} from '../../model/sessions/status.js';
import {openProject, type Project} from '../../store/project.js';
import {count} from '../../text/template.js';
import {listSessions} from '../../tracker/lists.js';
import {refresh} from '../../tracker/refresh.js';
import type {SessionView} from '../../tracker/views.js';
import type {Filter} from '../../wording/filter.js';
import {print, remark} from '../shared/output.js';

type Options = Omit<Filter, 'text'> & {
	all?: boolean;
	find?: string;
	past?: boolean;
	allProjects?: boolean;
	mermaid?: boolean;
};

async function chosen(project: Project, sessions: SessionView[], options: Options): Promise<SessionView[]> {
	const visible = sessions.filter(session => options.all || !session.hidden);
	if (!options.find && !options.status && !options.hideEnded) return visible;
	const [{sessionScore}, {readBranch}] = await Promise.all([
		import('../../wording/filter.js'),
		import('../../git/checkout.js'),
	]);
	const {handoffs} = readJournal(project);
	return visible.filter(
		session =>
			sessionScore(
				{...options, text: options.find},
				session,
				handoffs[session.handoff ?? '']?.goal,
				readBranch(session.cwd),
			) > 0,
	);
}

async function list(options: Options): Promise<void> {
	const here = openProject();
	await refresh(here);
	const isNew = listSessions(here).length === 0;
	const moved = isNew && (await import('../../features/doctor/moved.js')).movedFrom(here);
	if (moved) remark(`warning: this project seems to have moved from ${moved.root}; run \`forkline doctor\``);
	else if (options.past || options.find || isNew)
		await (await import('../../features/sessions/import-past.js')).importPast(here);
	const {damaged} = journalLog.read(journalPath(here));
	if (damaged.length > 0)
		remark(`warning: skipped ${count(damaged.length, 'damaged line')} of the journal; run \`forkline doctor\``);

	const everywhere = options.allProjects ? await import('../../tracker/projects.js') : undefined;
	await everywhere?.refreshProjects();
	const groups = await Promise.all(
		(everywhere?.allProjects() ?? [here]).map(async project => {
			const all = listSessions(project);
			return {root: project.root, all, shown: await chosen(project, all, options)};
		}),
	);
	const sessions = groups.flatMap(({root, shown}) =>
		everywhere ? shown.map(session => ({...session, project: root})) : shown,
	);
	await print({sessions}, async () => {
		const {mermaidLines, treeLines} = await import('./tree-text.js');
		if (options.mermaid) return mermaidLines(groups);
		return groups.flatMap(group => [...(everywhere ? ['', group.root] : []), ...treeLines(group)]);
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
		.option('--mermaid', 'print the tree as a Mermaid flowchart')
		.action(list);
}
