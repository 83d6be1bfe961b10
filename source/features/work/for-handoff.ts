import type {Material} from '../../documents/write/compose.js';
import {readBranch} from '../../git/checkout.js';
import {gitLines} from '../../git/git.js';
import {askForge} from '../../git/github.js';
import type {Project} from '../../store/project.js';
import {currentPhase} from './item.js';
import {itemOnBranch, readItems} from './store.js';

/** The work item and the forge's state, as a handoff records them. */
export async function readWorkState(project: Project, cwd: string): Promise<Pick<Material, 'work' | 'forge'>> {
	const branch = readBranch(cwd);
	const item = itemOnBranch(readItems(project), branch);
	const hasRemote = process.env.GH_REPO || (await gitLines(cwd, ['remote']))?.length;
	const forge = hasRemote ? await askForge(cwd, branch, item?.ticket) : {unavailable: 'the repository has no remote'};
	return {work: item && {id: item.id, phase: currentPhase(item)}, forge};
}
