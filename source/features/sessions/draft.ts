// A draft in a session's prompt exists nowhere else, so no step stops a session that has one but the user's own `stop`.

import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {hint, runStep, step} from '../../hints.js';
import {firstLine, holdsFirstLine} from '../../model/handoffs/first-line.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {captureScreen} from './preview.js';

/** `hidden` is a prompt that is out of sight, as under a menu. Nothing, if there is no draft or no screen to look at. */
export async function findDraft(project: Project, session: Session): Promise<'typed' | 'hidden' | undefined> {
	const reader = await getAgent(session.agent).draft?.();
	const lines = reader && (await captureScreen(session).catch(() => []));
	if (!lines) return undefined;
	const draft = reader.read(lines.join('\n'));
	// Until it has come up, a session has no prompt to type at.
	if (draft === undefined) return session.run?.bound ? 'hidden' : undefined;
	// An agent may put a first line that was blocked back in its prompt.
	const handoff = getHandoff(readJournal(project), session.handoff);
	const line = handoff && firstLine(handoff);
	const isFirstLine = line && holdsFirstLine(draft, line) && holdsFirstLine(line, draft);
	return draft === '' || isFirstLine ? undefined : 'typed';
}

export async function refuseDraft(project: Project, session: Session, kinds = ['typed', 'hidden']): Promise<void> {
	const draft = await findDraft(project, session);
	if (!draft || !kinds.includes(draft)) return;
	const {id, name} = session;
	const state = draft === 'typed' ? 'has an unsent draft' : 'shows no prompt, so it may have an unsent draft';
	throw new ForklineError(
		'has-draft',
		`"${name}" ${state}, which would be lost when it is stopped`,
		hint`${runStep('attach', {session: id})} to send or clear that, or ${step('stop', {session: id})} to drop it; then try again`,
	);
}
