import {isWatched} from '../agents/registry.js';
import {lookUpLive} from '../features/sessions/look-up.js';
import type {Project} from '../store/project.js';
import {currentActivity} from '../tracker/runs.js';

/** Whether the session is known to wait at its prompt. An agent that reports no status may be showing anything. */
export async function isAtPrompt(project: Project, query: string): Promise<boolean> {
	const session = await lookUpLive(project, query);
	// No key can reach an ended session, so its refusal need not wait.
	if (!session.run) return true;
	return isWatched(session) && currentActivity(project, session).status === 'idle';
}
