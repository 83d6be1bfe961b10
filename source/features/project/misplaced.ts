// Notices that a project's history is filed under another path. Each command asks, so the usual answer is quick.
import {join, relative} from 'node:path';
import {ForklineError} from '../../errors.js';
import {findRepository} from '../../git/checkout.js';
import {readJournal} from '../../model/journal.js';
import {listMarkers, listStoredRoots, openProject, type Project, projectAt, storePath} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {joinSpellings} from './spellings.js';

const openAt = (root: string) => attempt(() => projectAt(root, storePath(root)));

const listGone = () => listMarkers().filter(({root}) => !tryStat(root));

/** Documents that were here before the store was made belong to another store. */
function hasOlderDocuments({root, store}: Project): boolean {
	const documents = tryStat(join(root, '.forkline', 'handoffs'));
	const storeBorn = tryStat(store)?.birthtimeMs;
	return documents !== undefined && (!storeBorn || documents.birthtimeMs < storeBorn);
}

function holdsDocumentsOf(old: Project, root: string): boolean {
	const handoffs = Object.values(attempt(() => readJournal(old).handoffs) ?? {});
	return handoffs.some(({stored, path}) => stored && tryStat(join(root, relative(old.root, path))));
}

/** The store that this project had under another path, if it seems to have moved. */
export function movedFrom(project: Project): Project | undefined {
	const gone = listGone().filter(({root}) => root !== project.root);
	const stat = tryStat(project.root);
	// A rename keeps the folder's inode, which a new folder may also get by chance, though not with its time of birth.
	const renamed = gone.find(({inode, born}) => inode === stat?.ino && born === stat?.birthtimeMs);
	if (renamed) return openAt(renamed.root);
	if (!hasOlderDocuments(project)) return undefined;
	// After a move to another disk, its documents are what is left to know it by.
	return gone.flatMap(({root}) => openAt(root) ?? []).find(old => holdsDocumentsOf(old, project.root));
}

/** In a worktree whose main checkout has moved away, where that checkout was. */
export function findStrandedRoot({root}: Project): string | undefined {
	const gitFolder = findRepository(root)?.shared;
	if (!gitFolder || tryStat(gitFolder)) return undefined;
	return listGone().find(gone => gitFolder.startsWith(`${gone.root}/`))?.root;
}

/** The first release kept two stores for a repository whose git folder is not its checkout's `.git`. */
export function findSecondStore({root}: Project): Project | undefined {
	const repository = findRepository(root);
	if (!repository || repository.shared === join(repository.main, '.git')) return undefined;
	const other = listStoredRoots(repository.shared).find(each => each !== root);
	return other === undefined ? undefined : openAt(other);
}

// Tells the user when a project looks empty only because its history is filed under another path.

type Misplaced = {cause: string; hint: string};

const repair = 'run `forkline doctor --repair`';

function describeProject(project: Project): Misplaced | undefined {
	const old = movedFrom(project);
	if (old)
		return {cause: `this project seems to have moved from ${old.root}`, hint: `${repair} to bring its history here`};
	const stranded = findStrandedRoot(project);
	if (stranded)
		return {cause: `this project seems to have moved from ${stranded}`, hint: `${repair} in its main checkout`};
	const second = findSecondStore(project);
	return second && {cause: `a part of this project is filed under ${second.root}`, hint: `${repair} to join the two`};
}

/** A project that cannot be opened is left for the command itself to report. */
export const describeMisplaced = () => attempt(() => describeProject(openProject()));

export async function joinSplitStores(): Promise<void> {
	const project = attempt(openProject);
	if (project) await unlessDiskRefuses(() => joinSpellings(project));
}

/** Adds the likely cause to an error which says that something is not there. */
export function explainMisplaced(error: unknown): unknown {
	if (!(error instanceof ForklineError) || !/^(not-found$|no-)/.test(error.code)) return error;
	const misplaced = describeMisplaced();
	return misplaced ? new ForklineError(error.code, `${error.message}; ${misplaced.cause}`, misplaced.hint) : error;
}
