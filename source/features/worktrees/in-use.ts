// Whether a session runs in a worktree.
import type {Agent} from '../../agents/agent.js';
import {builtInAgents} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions} from '../../model/sessions/session.js';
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

/** Throws if a session runs in the worktree, or if Forkline cannot know. */
export async function refuseIfInUse(project: Project, path: string): Promise<void> {
	const failure = await refreshSessions(project);
	const running = runningSessions(readJournal(project));
	const user = running.find(({cwd}) => findCheckout(cwd)?.top === path);
	if (user) throw new ForklineError('in-use', `"${user.name}" is running in ${path}`, 'stop it first');

	if (!failure) return;
	const mayHaveSessions = running.length > 0 || (await hasListingAgent());
	if (!mayHaveSessions) return;
	throw new ForklineError(
		'sessions-unknown',
		`Forkline cannot tell whether a session runs in ${path}: ${failure}`,
		'run `forkline doctor`; if you know that none does, use `git worktree remove`',
	);
}
