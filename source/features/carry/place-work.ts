// Gives the code that came with a handoff a new branch and a worktree. It is safe to repeat, and to run twice at once.
import {realpathSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import type {Immutable} from 'immer';
import {copyPath} from '../../documents/generations.js';
import {branchExists, findBranchTip, isValidBranchName} from '../../git/branches.js';
import {readFileState} from '../../git/file-state.js';
import type {ReadyWorktree} from '../../git/make-worktree.js';
import {checkWhole, fillWorktree, findFreeBranch, indexOfPack, installPack} from '../../git/pack.js';
import {readHandoff} from '../../model/find.js';
import type {Handoff, PlacedFile} from '../../model/handoffs/handoff.js';
import type {Work} from '../../model/handoffs/remote.js';
import {changeJournal, record} from '../../model/journal.js';
import {oneAtATime, type Project} from '../../store/project.js';
import {attempt, remove} from '../../system/files.js';
import {slug} from '../../text/slug.js';
import {withReadyWorktree} from '../worktrees/setup.js';
import {packName} from './manifest.js';

type ArrivedWork = Immutable<Work>;

/** A fork with no goal has its branch for a task. Where that name is taken, the receiver's says more than `main-2`. */
async function chooseName({root}: Project, {task, plan}: Handoff, {bases}: ArrivedWork): Promise<string> {
	const isTaken = bases.includes(task) && (await branchExists(root, task));
	return (isTaken && slug(plan.name ?? '')) || task;
}

/** The branch of an earlier try, unless someone has made something else of that name. */
function claimBranch(project: Project, handoff: Handoff, work: ArrivedWork): Promise<string> {
	const {id, claimedBranch, origin} = handoff;
	return changeJournal(project, async ({handoffs}) => {
		if (claimedBranch && (await findBranchTip(project.root, claimedBranch)) === work.head) return claimedBranch;
		const others = Object.values(handoffs).filter(other => other.id !== id && !other.plan.cwd && !other.archivedAt);
		const claimed = others.flatMap(other => other.claimedBranch ?? []);
		const wanted = origin?.wantedBranch ?? (await chooseName(project, handoff, work));
		const branch = await findFreeBranch(project.root, wanted, claimed);
		record(project, {type: 'handoff.branching', handoff: id, branch});
		return branch;
	});
}

async function chooseBase({root}: Project, {bases}: ArrivedWork, branch: string): Promise<string | undefined> {
	for (const base of bases.filter(name => name !== branch)) {
		if ((await isValidBranchName(root, base)) && (await branchExists(root, base))) return base;
	}
	return undefined;
}

/** A link that came with the work must not lead out of its worktree. */
const passesNoLink = (path: string) => attempt(() => realpathSync(path)) === resolve(path);

async function recordPlace(project: Project, id: string, work: ArrivedWork, branch: string, worktree: ReadyWorktree) {
	const top = worktree.path;
	const largeFiles: PlacedFile[] = [];
	for (const path of work.largeFiles.filter(each => passesNoLink(join(top, each))))
		largeFiles.push({path, ...(await readFileState(top, path))});
	const cwd = passesNoLink(worktree.cwd) ? worktree.cwd : top;
	record(project, {type: 'handoff.placed', handoff: id, cwd, branch, largeFiles});
}

async function place(project: Project, handoff: Handoff): Promise<void> {
	const work = handoff.origin?.past?.work;
	if (!work || !handoff.generation || handoff.plan.cwd) return;
	const {root} = project;
	const {head, changes, subfolder} = work;
	const pack = join(dirname(copyPath(project, handoff, handoff.generation)), packName);
	await installPack(root, pack, Boolean(work.modes?.length));
	await checkWhole(root, head, changes);
	const branch = await claimBranch(project, handoff, work);
	const base = await chooseBase(project, work, branch);
	const fill = (path: string) => fillWorktree(path, work);
	await withReadyWorktree(project, {root, cwd: root, branch, from: head, base, subfolder, fill}, worktree =>
		recordPlace(project, handoff.id, work, branch, worktree),
	);
	[pack, indexOfPack(pack)].forEach(remove);
}

/** It does nothing for a handoff that was made on this machine, or that has its worktree. */
export async function placeWork(project: Project, id: string): Promise<void> {
	const {origin, plan} = readHandoff(project, id);
	if (origin && !plan.cwd) await oneAtATime(project, id, () => place(project, readHandoff(project, id)));
}
