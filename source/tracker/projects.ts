import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import {readJournal} from '../model/journal.js';
import {type Project, projectAt, projectsFolder, readMarker} from '../store/project.js';
import {attempt, listFolder} from '../system/files.js';
import {refresh} from './refresh.js';

/** Every project that has a store on this machine. A link is the second name of one that has moved. */
export function allProjects(): Project[] {
	return listFolder(projectsFolder()).flatMap(name => {
		const store = join(projectsFolder(), name);
		const root = lstatSync(store).isSymbolicLink() ? undefined : readMarker(store)?.root;
		return (root && attempt(() => projectAt(root, store))) || [];
	});
}

/** Those with nothing running are passed over, since each census costs a process. */
export async function refreshProjects(): Promise<void> {
	for (const project of allProjects()) if (Object.keys(readJournal(project).runs).length > 0) await refresh(project);
}
