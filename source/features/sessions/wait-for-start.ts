// A launch only starts a process. This waits until the agent in it has come up, or says why it has not.

import {stripVTControlCharacters} from 'node:util';
import * as z from 'zod/mini';
import type {Agent} from '../../agents/agent.js';
import {defaultAgent, getAgent, isWatched} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import type {Part} from '../../hints.js';
import {hint, step} from '../../hints.js';
import {readSession} from '../../model/find.js';
import {readScreenNote} from '../../model/sessions/run-notes.js';
import type {Run, Session} from '../../model/sessions/session.js';
import * as safe from '../../remote/schemas.js';
import {scrubFlags} from '../../store/hidden-flags.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {loadHost} from '../../tracker/choose-host.js';
import {correctStatus} from '../../tracker/correct-status.js';
import {endRun, settleRuns} from '../../tracker/runs.js';

/** `silent` is a process that runs, and has shown neither a sign of life nor a dialog. */
type Sign = {state: 'up' | 'silent'} | {state: 'held'; dialog: string};

/** `limits` has a sentence for each setting that takes hooks or status from the session. */
export type Start = Sign & {session: Session; limits: string[]};

const longestWait = 20_000;

/** A hook is the cheapest sign, so it gets this long before programs are run to look for others. */
const hookHeadStart = 800;

/** Where hooks are on, the first one is worth waiting for: with it the session is bound, and takes messages. */
const hookAllowance = 5000;

const lookInterval = 300;

const elapsedSince = (uptime: number) => (process.uptime() - uptime) * 1000;

function startError({name, agent, ended}: Session): ForklineError {
	const said = stripVTControlCharacters(ended?.reason ?? 'it ended at once');
	const cause = `${getAgent(agent).title} did not start for "${name}": ${said}`;
	return new ForklineError(
		'launch-failed',
		cause,
		hint`mend that and try again, or run ${step('doctor', {'--deep': true})}`,
	);
}

/** The run's own entry in the agent's list. Behind a wrapper the pid is another, so the name and folder count too. */
export async function findInList({name, cwd, agent}: Session, {process, address, startedAt}: Run) {
	const listed = await (await getAgent(agent).processes?.())?.list();
	if (!listed?.ok) return undefined;
	return listed.value.find(entry => {
		if (address?.host === 'background') return entry.id === address.job;
		return entry.pid === process?.pid || (entry.name === name && entry.cwd === cwd && entry.startedAt >= startedAt);
	});
}

async function readScreen(agent: Agent, {address}: Run): Promise<string> {
	if (!address) return '';
	const host = await loadHost(address.host, agent);
	// A session that is just starting or has just ended has no screen.
	return stripVTControlCharacters(await host.preview(address).catch(() => ''));
}

async function lookWithoutHooks(session: Session, run: Run, awaitsHook: boolean): Promise<Sign | undefined> {
	const agent = getAgent(session.agent);
	const screen = await readScreen(agent, run);
	const showsPrompt = (await agent.promptBox?.())?.typedAtPrompt(screen) !== undefined;
	const dialog = showsPrompt ? undefined : (await agent.diagnostics?.())?.findStartDialog(screen);
	if (dialog) return {state: 'held', dialog};
	if (awaitsHook) return undefined;
	const entry = await findInList(session, run);
	if (entry?.status === 'waiting') return {state: 'held', dialog: entry.waitingFor ?? 'a dialog'};
	return entry?.status || showsPrompt ? {state: 'up'} : undefined;
}

/** For an agent with no list. Its prompt box may show for a moment before a dialog does, so that must last. */
async function lookAtScreen(project: Project, session: Session, run: Run): Promise<Sign | undefined> {
	await correctStatus(project, session);
	const shown = readScreenNote(project.store, run.id);
	if (shown?.waitingFor) return {state: 'held', dialog: shown.waitingFor};
	return shown?.status === 'idle' && Date.now() - shown.at > lookInterval ? {state: 'up'} : undefined;
}

/** Records the end of a run that has died while starting. */
async function settleStart(project: Project, {id, agent, run, args}: Session): Promise<void> {
	if (!run || run.bound) return;
	if (run.process && !isAlive(run.process)) return settleRuns(project);
	const reason = run.address && (await getAgent(agent).diagnostics?.())?.readHostFailure(run.address);
	if (reason) await endRun(project, id, run.id, {by: 'failure', reason: scrubFlags(reason, args)});
}

/** Waits for the first sign of life of a session that has just been launched. Throws if it ends first. */
async function waitForStart(project: Project, launched: Session, cancel?: AbortSignal): Promise<Start> {
	const agent = getAgent(launched.agent);
	const restrictions = (await agent.diagnostics?.())?.listRestrictions(launched) ?? [];
	const hasHooks = !restrictions.some(({takes}) => takes.includes('hooks'));
	const began = process.uptime();
	let nextLook = hasHooks ? hookHeadStart : lookInterval;

	async function findSign(): Promise<Sign | undefined> {
		await settleStart(project, readSession(project, launched.id));
		const session = readSession(project, launched.id);
		if (!session.run) throw startError(session);
		if (session.run.bound) return {state: 'up'};
		if (cancel?.aborted) return {state: 'silent'};
		if (elapsedSince(began) < nextLook) return undefined;
		// A session that reports no status gives no sign but its process, which has outlived a refused start by now.
		if (!isWatched(session)) return {state: 'up'};
		const sign = agent.processes
			? await lookWithoutHooks(session, session.run, hasHooks && elapsedSince(began) < hookAllowance)
			: await lookAtScreen(project, session, session.run);
		nextLook = elapsedSince(began) + lookInterval;
		// A look can be slow. Once a hook has come, the start is over, and a dialog belongs to the first turn.
		return sign && readSession(project, launched.id).run?.bound ? {state: 'up'} : sign;
	}

	const sign = (await waitUntil(findSign, longestWait)) ?? {state: 'silent'};
	const limiting = restrictions.filter(({takes}) => takes.includes('hooks') || takes.includes('listing'));
	const session = readSession(project, launched.id);
	const silence = isWatched(session)
		? undefined
		: (await agent.launcher()).explainHookProblem?.(session.account, session.cwd);
	const limits = silence
		? [`it reports no status: ${silence.cause}; ${silence.hint}`]
		: limiting.map(({cause}) => cause);
	return {...sign, session, limits};
}

/** The same for a launch that is under way. If the agent refuses it for a setting, the error says where that is set. */
export async function confirmStart(
	project: Project,
	launching: Promise<Session>,
	cwd = project.root,
	cancel?: AbortSignal,
): Promise<Start> {
	try {
		return await waitForStart(project, await launching, cancel);
	} catch (error) {
		const {code, message} = explain(error);
		if (code !== 'launch-failed') throw error;
		const restrictions = (await defaultAgent.diagnostics?.())?.listRestrictions({cwd, args: []}) ?? [];
		const named = restrictions.find(({setting}) => message.includes(setting));
		throw named ? new ForklineError(code, message, `${named.cause}; ${named.hint}`) : error;
	}
}

export type NotResumed = {session: string; message: string; hint: readonly Part[]};

/** Waits for several sessions side by side. Those that end are added to the failures. */
export async function confirmResumed(project: Project, launched: {resumed: Session[]; failures: NotResumed[]}) {
	const failures = [...launched.failures];
	async function confirm(session: Session): Promise<Start[]> {
		try {
			return [await waitForStart(project, session)];
		} catch (error) {
			const {message, advice} = explain(error);
			failures.push({session: session.id, message, hint: advice.parts});
			return [];
		}
	}
	const starts = await Promise.all(launched.resumed.map(confirm));
	return {starts: starts.flat(), failures};
}

/** A start as JSON, for `--json` and the screen. */
export const startView = (start: Start) => ({
	id: start.session.id,
	name: start.session.name,
	state: start.state,
	dialog: start.state === 'held' ? start.dialog : null,
	limits: start.limits,
});

export type StartView = ReturnType<typeof startView>;

export const startSchema = z.lazy(() =>
	z.object({
		id: safe.id,
		name: safe.line,
		state: z.enum(['up', 'silent', 'held']),
		dialog: safe.orNull(safe.text),
		limits: safe.list(safe.line),
	}),
);
