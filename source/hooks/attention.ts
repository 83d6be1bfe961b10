import {startWorker} from '../store/jobs.js';
import type {Project} from '../store/project.js';
import {attempt} from '../system/files.js';

/** If no process can be started now, whoever next looks at the project puts the status line right. */
export function settleLater(project: Project, session: string): void {
	attempt(() => startWorker(project, {job: 'attention', session}));
}
