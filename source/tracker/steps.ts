import {getAgent} from '../agents/registry.js';
import type {Session} from '../model/sessions/session.js';

/** The quick readings of a session's transcript, if its agent has them. */
export async function loadSteps({agent}: Session) {
	const transcripts = await getAgent(agent).transcripts?.();
	return transcripts?.steps?.();
}
