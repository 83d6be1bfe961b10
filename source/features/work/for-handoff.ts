import type {Material} from '../../documents/write/compose.js';
import type {WorkFolder} from '../../documents/write/work-folder.js';
import {explain} from '../../errors.js';
import {hasRemote} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {askForge} from '../../git/github.js';
import type {Forge} from '../../git/pull-request.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {currentPhase} from './item.js';
import {itemOnBranch, readItems} from './store.js';

async function readForge(cwd: string, branch: string | undefined, ticket: string | undefined): Promise<Forge> {
	try {
		const canAsk = Boolean(process.env.GH_REPO) || (await hasRemote(cwd));
		return canAsk ? await askForge(cwd, branch, ticket) : {unavailable: 'the repository has no remote'};
	} catch (error) {
		return {unavailable: explain(error).message};
	}
}

/** The work item and the forge's state, as a handoff records them. A failure of git or gh never blocks the handoff. */
export async function readWorkState(project: Project, place: WorkFolder): Promise<Pick<Material, 'work' | 'forge'>> {
	// A worktree that is gone still has its branch's work item and pull request.
	const isGone = !tryStat(place.cwd);
	const cwd = isGone ? project.root : place.cwd;
	const branch = isGone ? place.lastBranch : readBranch(cwd);
	const item = itemOnBranch(readItems(project), branch);
	const forge = await readForge(cwd, branch, item?.ticket);
	return {work: item && {id: item.id, phase: currentPhase(item)}, forge};
}
