// Whether a session runs in a worktree.
import type {Agent} from '../../agents/agent.js';
import {builtInAgents} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import {findCheckout, findTopFolder} from '../../git/checkout.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {readListingFailure, refresh} from '../../tracker/refresh.js';
import {readRunningCache} from '../../tracker/running-cache.js';

/** An agent that is broken or too old is still installed, and may have sessions. */
async function isInstalled(agent: Agent): Promise<boolean> {
	const launcher = await agent.launcher();
	try {
		await launcher.check();
		return true;
	} catch (error) {
		return !explain(error).code.endsWith('-missing');
	}
}

/** Whether any agent that can list its sessions is installed. */
async function hasListingAgent(): Promise<boolean> {
	const listing = builtInAgents.filter(agent => agent.processes);
	const installed = await Promise.all(listing.map(isInstalled));
	return installed.includes(true);
}

/** Brings the journal up to date. Returns why it may still lack a running session, if it may. */
async function refreshSessions(project: Project): Promise<string | undefined> {
	const askedAt = Date.now();
	await refresh(project, {force: true});
	const failure = readListingFailure(project);
	if (failure) return failure;
	// On a disk that takes no writes, `refresh` passes without having recorded what it found.
	const listedAt = readRunningCache(project)?.at ?? 0;
	return listedAt >= askedAt ? undefined : 'the list of running sessions could not be stored';
}

export const listRunningIn = (project: Project, path: string) =>
	runningSessions(readJournal(project)).filter(({cwd}) => findCheckout(cwd)?.top === path);

function refuseRunning({name, cwd}: Session): void {
	throw new ForklineError('in-use', `"${name}" is running in ${findTopFolder(cwd)}`, 'stop it first');
}

/** Returns the sessions in the worktree. It throws if `checkSession` does for one of them, or if Forkline cannot know. */
export async function refuseIfInUse(
	project: Project,
	path: string,
	checkSession: (session: Session) => void = refuseRunning,
): Promise<Session[]> {
	const failure = await refreshSessions(project);
	const users = listRunningIn(project, path);
	for (const user of users) checkSession(user);

	if (!failure) return users;
	const mayHaveSessions = runningSessions(readJournal(project)).length > 0 || (await hasListingAgent());
	if (!mayHaveSessions) return users;
	throw new ForklineError(
		'sessions-unknown',
		`Forkline cannot tell whether a session runs in ${path}: ${failure}`,
		'run `forkline doctor`; if you know that none does, use `git worktree remove`',
	);
}
