import {chooseAgent, storedName} from '../../agents/registry.js';
import {usageError} from '../../errors.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {chosenName, freeName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {shortSlug} from '../../text/slug.js';
import {launch, prepareLaunch, runStarted} from './launch.js';

/** Systems limit one argument to 128 KiB. */
const longestPrompt = 100_000;

export type NewSession = {
	cwd: string;
	prompt?: string;
	name?: string;
	args?: string[];
	worktree?: string;
	agent?: string;
};

function checkPrompt(prompt = ''): void {
	if (Buffer.byteLength(prompt) <= longestPrompt && !prompt.includes('\0')) return;
	throw usageError('a prompt is text of at most 100,000 bytes', 'put it in a file, and run `forkline open FILE`');
}

/** The start of a first prompt goes in the journal, to name and find the session by. */
export async function redactOpening(prompt: string): Promise<string> {
	const {redact} = await import('../../documents/secrets/redact.js');
	return (await redact(prompt)).slice(0, 200);
}

/** Starts a session in its folder. A worktree that was made for a session that does not start is removed again. */
async function startInFolder(project: Project, request: NewSession, start: (cwd: string) => Promise<Session>) {
	const {cwd, worktree: branch} = request;
	if (branch === undefined) return start(cwd);
	const {withReadyWorktree} = await import('../worktree-setup/ready.js');
	return withReadyWorktree(project, {root: project.root, cwd, branch}, worktree => start(worktree.cwd));
}

export async function newSession(project: Project, request: NewSession): Promise<Session> {
	const {prompt, name: givenName, worktree} = request;
	checkPrompt(prompt);
	const agent = chooseAgent(request.agent);
	const args = (await agent.launcher()).chooseFlags([], request.args ?? []);
	const host = await prepareLaunch(agent, request.cwd);
	// A name that is taken is refused before a worktree is made.
	if (givenName !== undefined) chosenName(readJournal(project), givenName);
	const opening = prompt ? await redactOpening(prompt) : undefined;
	const usualName = shortSlug(opening ?? worktree ?? '') || 'session';
	const id = newId();
	return startInFolder(project, request, async cwd => {
		await changeJournal(project, journal => {
			const name = givenName === undefined ? freeName(journal, usualName) : chosenName(journal, givenName);
			const created = {session: id, name, cwd, args, opening, agent: storedName(agent)};
			record(project, {type: 'session.created', ...created}, runStarted(id));
		});
		return launch(project, host, id, {prompt});
	});
}
