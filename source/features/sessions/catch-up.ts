import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {refresh, unlessDiskRefuses} from '../../tracker/refresh.js';
import {remeasureIdle} from '../attention/remeasure.js';
import {noteSteps} from '../attention/steps.js';
import {nameUnnamed} from './auto-name.js';

/** Brings the store up to date for a list of sessions, their names and their last steps included. */
export async function catchUp(project: Project, options?: {force?: boolean}): Promise<void> {
	await refresh(project, options);
	await noteSteps(project);
	await unlessDiskRefuses(() => remeasureIdle(project));
	if (!Object.values(readJournal(project).sessions).some(({isUnnamed}) => isUnnamed)) return;
	await unlessDiskRefuses(() => nameUnnamed(project));
}
