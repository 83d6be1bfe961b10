import * as z from 'zod/mini';
import {chooseAgent, storedName} from '../../agents/registry.js';
import {ForklineError, usageError} from '../../errors.js';
import {isInRepository} from '../../git/checkout.js';
import {gitLines} from '../../git/git.js';
import {hint, runStep, step} from '../../hints.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {signPrompt} from '../../model/messages/envelope.js';
import {chosenName, freeName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import {machineField, operation, option} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {hideFlags} from '../../store/hidden-flags.js';
import {oneAtATime, type Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {shortSlug, unusedName} from '../../text/slug.js';
import {settleRuns} from '../../tracker/runs.js';
import {sessionView} from '../../tracker/views.js';
import {shellSender} from '../../tracker/who-is-calling.js';
import {withReadyWorktree} from '../worktrees/setup.js';
import {withSetupProgress} from '../worktrees/setup-progress.js';
import {agentFlagFields, listAgentFlags} from './agent-flags.js';
import {redactOpening} from './auto-name.js';
import {checkGivenFlags, confineStart} from './caller-powers.js';
import {launch, prepareLaunch, runStarted} from './launch.js';
import {startLines} from './text.js';
import {confirmStart, startSchema, startView} from './wait-for-start.js';

/** Systems limit one argument to 128 KiB. */
const longestPrompt = 100_000;

export type NewSession = {
	cwd: string;
	prompt?: string;
	name?: string;
	args?: string[];
	worktree?: string;
	/** It gets a worktree on a new branch, which is named after it. */
	isolated?: boolean;
	agent?: string;
	/** Another machine gives the same id again if it had no answer. */
	request?: string;
};

function checkPrompt(prompt = ''): void {
	if (Buffer.byteLength(prompt) <= longestPrompt && !prompt.includes('\0')) return;
	throw usageError(
		'a prompt is text of at most 100,000 bytes',
		hint`put it in a file, and run ${step('open', {FILE: true})}`,
	);
}

/** Starts a session in its folder. A worktree that was made for a session that does not start is removed again. */
async function startInFolder(project: Project, request: NewSession, start: (cwd: string) => Promise<Session>) {
	const {cwd, worktree: branch} = request;
	if (branch === undefined) return start(cwd);
	return withReadyWorktree(project, {root: project.root, cwd, branch}, worktree => start(worktree.cwd));
}

/** A branch of that name on a remote would be checked out, and not made anew. */
async function nameBranch({root}: Project, wanted: string): Promise<string> {
	if (!isInRepository(root)) return wanted;
	const references = await gitLines(root, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
	const taken = new Set(references.map(each => each.replace(/^refs\/(?:heads|remotes\/[^/]+)\/([^/]+).*/, '$1')));
	return unusedName(wanted, name => taken.has(name));
}

async function startNew(project: Project, request: NewSession): Promise<Session> {
	const {prompt, name: givenName, worktree} = request;
	checkPrompt(prompt);
	const agent = chooseAgent(request.agent);
	await checkGivenFlags(agent, request.args ?? [], request.cwd);
	const chosen = (await agent.launcher()).chooseFlags([], request.args ?? []);
	const host = await prepareLaunch(agent, request.cwd);
	// A name that is taken is refused before a worktree is made.
	if (givenName !== undefined) chosenName(readJournal(project), givenName);
	const opening = prompt ? await redactOpening(prompt) : undefined;
	const usualName = shortSlug(opening ?? worktree ?? '') || 'session';
	const id = newId();
	const branch =
		worktree ?? (request.isolated ? await nameBranch(project, shortSlug(givenName ?? '') || usualName) : undefined);
	return startInFolder(project, {...request, worktree: branch}, async cwd => {
		const {flags, mode: permissionMode} = await confineStart(agent, {cwd, args: chosen});
		await changeJournal(project, journal => {
			const name = givenName === undefined ? freeName(journal, usualName) : chosenName(journal, givenName);
			const args = hideFlags(project, flags);
			const created = {session: id, name, cwd, args, opening, agent: storedName(agent), request: request.request};
			const confined = permissionMode ? [{type: 'session.observed', session: id, permissionMode} as const] : [];
			record(project, {type: 'session.created', ...created}, ...confined, runStarted(id));
		});
		return launch(project, host, id, {prompt: prompt && signPrompt(prompt, shellSender(project))});
	});
}

/** The session of an earlier try, unless that never came up. */
async function findRequested(project: Project, id: string): Promise<Session | undefined> {
	await settleRuns(project);
	const earlier = Object.values(readJournal(project).sessions).findLast(({request}) => request === id);
	if (!earlier || earlier.run) return earlier;
	if (!earlier.ended?.bound && earlier.ended?.by !== 'user') return undefined;
	throw new ForklineError(
		'started-before',
		`the same was asked for before, and started "${earlier.name}", which has ended`,
		hint`${runStep('resume', {session: earlier.id})}; or ask once more for another session`,
	);
}

export function newSession(project: Project, options: NewSession): Promise<Session> {
	const {request} = options;
	if (request === undefined) return startNew(project, options);
	return oneAtATime(
		project,
		request,
		async () => (await findRequested(project, request)) ?? startNew(project, options),
	);
}

export const start = operation({
	name: 'new',
	summary: 'start a root session',
	input: z.object({
		prompt: option('[prompt]', 'its first prompt'),
		name: option('--name <name>', 'its name'),
		agent: option('--agent <agent>', 'the agent that it runs: claude, codex, gemini or one from the `agents` setting'),
		worktree: option('--worktree <branch>', "work in this branch's worktree, made if need be"),
		isolated: z.optional(z.boolean()),
		machine: machineField("start it on the named machine, in the project's folder there"),
		...agentFlagFields(),
	}),
	output: () => z.object({session: safe.session, start: startSchema}),
	effect: 'starts',
	offeredTo: ['shell', 'screen', 'remote'],
	async run(context, input) {
		const {project, folder: cwd, caller} = context;
		const askedAt = Date.now();
		const request = {...input, cwd, args: listAgentFlags(input), request: caller.request};
		const launching = withSetupProgress(context, () => newSession(project, request));
		const started = await confirmStart(project, launching, cwd);
		if (caller.request && started.session.createdAt < askedAt)
			context.remark(
				'note: this command had started that session before its answer was lost; run it again for another',
			);
		return {session: sessionView(project, started.session), start: startView(started)};
	},
	text: (output, {machine}) => startLines('Started', output.start, machine),
});
