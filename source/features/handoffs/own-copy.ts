import type {Verdict} from '../../documents/verdict/verdicts.js';
import {copyPath} from '../../documents/write/generations.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Project} from '../../store/project.js';
import {readText} from '../../system/files.js';

/** Someone else may have changed such a document, and the store's copy takes in changes. */
const doubtful: Verdict[] = ['untrusted', 'wrong-repository', 'corrupted'];

/** The redacted text that Forkline stored for a handoff. It tells Forkline's real parts from ones that were typed. */
export function readOwnCopy(project: Project, handoff: Handoff | undefined, verdict: Verdict): string | undefined {
	// What another machine sent was not written here.
	if (!handoff?.stored || handoff.origin || !handoff.generation || doubtful.includes(verdict)) return undefined;
	return readText(copyPath(project, handoff, handoff.generation));
}
