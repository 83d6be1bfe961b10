// A first line is never typed, so a receiver whose line was blocked is started again with it.

import {findSavedConversation} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {readHandoff, readSession} from '../../model/find.js';
import {findSetback, type Handoff} from '../../model/handoffs/handoff.js';
import type {Session} from '../../model/sessions/session.js';
import {exclusively, type Project} from '../../store/project.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {currentActivity} from '../../tracker/runs.js';
import {refuseDraft} from '../sessions/draft.js';
import {stopSession} from '../sessions/stop.js';

const isBlocked = (handoff: Handoff, receiver: Session) => Boolean(receiver.run && findSetback(handoff, receiver));

async function stopIfIdle(project: Project, handoff: Handoff, receiver: Session): Promise<void> {
	if (!isBlocked(handoff, receiver)) return;
	const isUsed = (await findUsedConversation(receiver)) !== undefined;
	await refreshRunning(project, true);
	const {status, background = []} = currentActivity(project, receiver);
	if (status === 'working' || (isUsed && (status === 'waiting' || background.length > 0))) {
		throw new ForklineError(
			'running',
			`"${receiver.name}" is busy with other work, so it cannot be started again with the first line`,
			`retry when it is idle, or paste the line from \`forkline copy --first-line ${handoff.id}\` into it`,
		);
	}
	const present = readSession(project, receiver.id);
	if (!isBlocked(readHandoff(project, handoff.id), present)) return;
	await refuseDraft(project, present);
	await stopSession(project, receiver.id);
}

/** Stops a receiver whose first line was blocked, unless the user has since put it to work. */
export async function stopBlockedReceiver(project: Project, id: string, receiver: string): Promise<void> {
	if (!isBlocked(readHandoff(project, id), readSession(project, receiver))) return;
	// Two retries take turns, so that the second does not stop what the first has started.
	await exclusively(project, `restart-${receiver}`, () =>
		stopIfIdle(project, readHandoff(project, id), readSession(project, receiver)),
	);
}

/** The receiver's conversation, if the model has answered in it. Any other holds at most the line, and is begun anew. */
export async function findUsedConversation(receiver: Session): Promise<string | undefined> {
	const saved = await findSavedConversation(receiver);
	const fate = saved?.transcript.findFate({holds: () => true, from: 0});
	return fate?.kind === 'answered' ? saved?.id : undefined;
}
