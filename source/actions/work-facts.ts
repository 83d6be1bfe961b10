import type {Material} from '../documents/compose.js';
import {askForge} from '../forge/github.js';
import {gitLines} from '../git/git.js';
import {branchAt} from '../store/checkout.js';
import type {Project} from '../store/project.js';
import {phaseOf} from '../work/item.js';
import {itemOnBranch, readItems} from '../work/store.js';

/** The work item and the forge's state, as a handoff records them. */
export async function workFacts(project: Project, cwd: string): Promise<Pick<Material, 'work' | 'forge'>> {
	const branch = branchAt(cwd);
	const item = itemOnBranch(readItems(project), branch);
	const hasRemote = process.env.GH_REPO || (await gitLines(cwd, ['remote']))?.length;
	const forge = hasRemote ? await askForge(cwd, branch, item?.ticket) : {unavailable: 'the repository has no remote'};
	return {work: item && {id: item.id, phase: phaseOf(item)}, forge};
}
