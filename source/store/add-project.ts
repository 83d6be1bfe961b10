import {accessSync, constants, statSync} from 'node:fs';
import {ForklineError} from '../errors.js';
import {createStore, openProject, type Project} from './project.js';

/** Gives the project of a folder its store, with which it is listed among the others. Nothing is written in the folder. */
export function addProject(folder: string): Project {
	const stat = statSync(folder, {throwIfNoEntry: false});
	if (!stat) throw new ForklineError('not-found', `there is no folder ${folder}`, 'check the path');
	if (!stat.isDirectory())
		throw new ForklineError('not-a-folder', `${folder} is a file`, 'name the folder that holds it');
	accessSync(folder, constants.R_OK | constants.X_OK);
	const project = openProject(folder);
	createStore(project);
	return project;
}
