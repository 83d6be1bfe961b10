import {getAgent} from '../../agents/registry.js';
import {errorCode, ForklineError} from '../../errors.js';
import {type Hint, hint, runStep} from '../../hints.js';
import {readSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {computerOfRun, getSession, liveConversation, type Run, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {onOtherComputer} from '../../system/computer.js';
import {settleRuns} from '../../tracker/runs.js';
import {callingSession} from '../../tracker/who-is-calling.js';
import {catchUp} from './catch-up.js';
import {importPast} from './import-past.js';

/** `self` is the calling session. A name that is not known may be that of a session which was just started elsewhere, or of a past one. */
export async function lookUpSession(project: Project, query: string): Promise<Session> {
	const calling = query === 'self' ? callingSession(project) : undefined;
	try {
		return calling ?? readSession(project, query);
	} catch (error) {
		if (errorCode(error) !== 'not-found') throw error;
		await catchUp(project, {force: true});
		await importPast(project);
		return readSession(project, query);
	}
}

/** The session that its process holds now: after `/clear`, the old name still leads to the live conversation. */
export async function lookUpLive(project: Project, query: string): Promise<Session> {
	await settleRuns(project);
	const session = await lookUpSession(project, query);
	return liveConversation(readJournal(project), session);
}

/** How to name a session in a hint's command. */
export const sessionArgument = ({id, name}: {id: string; name: string}) => (name.startsWith('-') ? id : name);

export function refuseIfOnOtherComputer({name, run}: Session, consequence: string): void {
	const computer = computerOfRun(run);
	if (computer) throw onOtherComputer(`"${name}"`, computer, consequence);
}

export function requireRun(session: Session, consequence: string, then = ''): Run {
	refuseIfOnOtherComputer(session, 'it cannot be reached from here');
	if (session.run) return session.run;
	const advice = hint`${runStep('resume', {session: sessionArgument(session)})}${then}`;
	throw new ForklineError('ended', `"${session.name}" has ended, so ${consequence}`, advice);
}

/** How the user gets to a running session's own screen, as the start of a hint. */
export function adviseGoingTo(session: Session): Hint {
	const {address, launcher} = session.run ?? {};
	return address || launcher
		? hint`${runStep('attach', {session: sessionArgument(session)})}`
		: hint`go to the terminal that you started it in`;
}

/** Throws if a setting keeps a session's hooks from running, since then no receipt can come. */
export async function requireHooks(session: Session): Promise<void> {
	if (session.run?.hooked) return;
	const lack = (await getAgent(session.agent).diagnostics?.())?.explainLack('hooks', session);
	if (lack) throw new ForklineError('no-hooks', lack.cause, lack.hint);
}

/** A session, and the conversations that its process went on to. */
export async function findWithSuccessors(project: Project, query: string): Promise<Session[]> {
	const {id} = await lookUpSession(project, query);
	const journal = readJournal(project);
	const ids = new Set([id]);
	for (const each of ids) ids.add(getSession(journal, each)?.successor ?? each);
	return [...ids].flatMap(each => getSession(journal, each) ?? []);
}
