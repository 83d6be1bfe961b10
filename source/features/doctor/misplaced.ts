// Notices that a project's history is filed under another path. Each command asks, so the usual answer is quick.
import {join, relative} from 'node:path';
import {findRepository} from '../../git/checkout.js';
import {readJournal} from '../../model/journal.js';
import {listMarkers, listStoredRoots, type Project, projectAt, storePath} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';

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
