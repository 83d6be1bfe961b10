import {operation} from '../../operation.js';
import {listAllMachines} from './all-machines.js';
import {chooseProjects, listInput, listProject} from './listing.js';
import {mermaidLines, type ProjectListing, treeLines} from './tree-text.js';

type Listed = {listings: ProjectListing[]; machines?: object[]; inAllProjects: boolean};

export const list = operation({
	name: 'list',
	summary: "list this project's sessions as a tree",
	input: listInput,
	effect: 'reads',
	offeredTo: ['shell'],
	async run(context, options): Promise<Listed> {
		const inAllProjects = options.allProjects === true;
		if (options.allMachines) return {...(await listAllMachines(context, options)), inAllProjects};
		const projects = await chooseProjects(context, options);
		return {listings: await Promise.all(projects.map(project => listProject(project, options))), inAllProjects};
	},
	json: ({listings, machines, inAllProjects}) => ({
		sessions: listings.flatMap(({root, shown}) =>
			inAllProjects ? shown.map(session => ({...session, project: root})) : shown,
		),
		machines,
	}),
	async text({listings, inAllProjects}, {input}) {
		if (input.mermaid) return mermaidLines(listings);
		return listings.flatMap(each => (inAllProjects ? ['', each.root, ...treeLines(each)] : treeLines(each)));
	},
});
