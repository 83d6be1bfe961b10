import {ForklineError} from '../../errors.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';

/** An agent must not approve its own requests, or another's. */
export function refuseInsideSession(): void {
	const who = whoIsCalling();
	if (isUser(who)) return;
	const where =
		who.kind === 'detached' ? 'is detached, so an agent may have started it' : "runs inside an agent's session";
	throw new ForklineError(
		'inside-session',
		`only the user may answer a request, and this ${where}${who.session ? `: "${who.session.name}" started it` : ''}`,
		"answer from Forkline's screen or a shell of your own, or in the session's own dialog",
	);
}
