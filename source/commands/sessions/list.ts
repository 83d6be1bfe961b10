import {type Command, Option} from 'commander';
import {statuses} from '../../model/sessions/status.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';
import {chooseProjects, drawListings, type ListOptions, listedSessions, listProject} from './listing.js';

async function list(options: ListOptions): Promise<void> {
	const projects = await chooseProjects(openProject(), options);
	const listings = await Promise.all(projects.map(project => listProject(project, options)));
	await print({sessions: listedSessions(listings, options)}, () => drawListings(listings, options));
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
