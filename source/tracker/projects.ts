import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import {listedProject, type Project, projectsFolder, readMarker} from '../store/project.js';
import {attempt, listFolder} from '../system/files.js';

/** Every project that has a store on this machine. A link is the second name of one that has moved. */
export function allProjects(): Project[] {
	return listFolder(projectsFolder()).flatMap(name => {
		const store = join(projectsFolder(), name);
		const root = lstatSync(store).isSymbolicLink() ? undefined : readMarker(store)?.root;
		return (root && attempt(() => listedProject(root, store))) || [];
	});
}
