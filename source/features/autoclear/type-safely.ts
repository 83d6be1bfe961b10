// The one place where Forkline types into a session.
import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {readSession} from '../../model/find.js';
import {type RunStatus, readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {pause, waitUntil} from '../../system/wait.js';
import {minute} from '../../text/time.js';
import {readListingFailure, refreshRunning} from '../../tracker/refresh.js';
import {currentActivity} from '../../tracker/runs.js';
import type {Template} from './opt-in.js';
import {createDriver, type TerminalDriver} from './terminals.js';

export const longestStopWait = 2 * minute;

/** How long a session's screen goes on changing after its turn has ended, in milliseconds. */
const settlingTime = 1500;

/** The session was left as it is. */
export class HeldBack extends ForklineError {
	constructor(readonly why: string) {
		super('held-back', `nothing was done, because ${why}`, 'do it by hand, or try again when the session is idle');
	}
}

export const isNewTurn = (error: unknown) => error instanceof HeldBack && error.why === 'a new turn began';

export function sessionDriver(project: Project, {name, run}: Session, template: Template): TerminalDriver {
	if (run?.address?.host === 'background') {
		const cause = `"${name}" runs in background mode, and has no terminal to type into`;
		throw new ForklineError('no-terminal', cause, 'use tmux as the host, or fork it');
	}
	const status = run && readRunStatus(project.store, run.id);
	return createDriver(template, status?.terminal ?? {});
}

/** The session's status. Throws if the conversation has ended, or has begun a turn since a time. */
export function requireNoNewTurn(project: Project, id: string, since: number): RunStatus {
	const session = readSession(project, id);
	const status = session.run && readRunStatus(project.store, session.run.id);
	const hasEnded = currentActivity(project, session).status === 'ended';
	if (status?.session !== id || hasEnded) throw new HeldBack('the conversation has ended');
	if ((status.promptedAt ?? 0) > since) throw new HeldBack('a new turn began');
	return status;
}

/** Waits for the session to end the turn that it was in at a time, and then for its screen to settle. */
export async function waitForStop(project: Project, id: string, since: number, limit = longestStopWait) {
	const readStopped = () => {
		const status = requireNoNewTurn(project, id, since);
		return (status.stoppedAt ?? 0) > since ? status : undefined;
	};
	const stopped = await waitUntil(readStopped, limit, 100);
	if (!stopped) throw new HeldBack('the turn did not end within two minutes');
	await pause(settlingTime);
	return stopped;
}

async function askStatus(project: Project, id: string, since: number) {
	await refreshRunning(project, true);
	requireNoNewTurn(project, id, since);
	return currentActivity(project, readSession(project, id)).status;
}

/** Claude Code is busy with `/clear` until the last hook of the fresh conversation's start has ended. That is no turn. */
export async function waitForClearing(project: Project, fresh: string, since: number): Promise<void> {
	await waitUntil(async () => (await askStatus(project, fresh, since)) !== 'working', longestStopWait, 500);
}

async function requireIdle(project: Project, id: string, since: number): Promise<void> {
	const status = await askStatus(project, id, since);
	if (status !== 'idle') throw new HeldBack(status === 'waiting' ? 'a dialog is open' : 'a new turn began');
}

/** Makes a function that reads what is typed at the session's prompt; nothing if the terminal cannot be read. */
async function promptReader(session: Session, {read}: TerminalDriver) {
	const promptBox = await getAgent(session.agent).promptBox?.();
	if (!promptBox) throw new HeldBack('Forkline cannot see the prompt of this agent');
	return read && (async () => promptBox.typedAtPrompt(await read()));
}

/** Types a line at an idle, empty prompt, and presses Enter only once the prompt is seen to hold just that. */
export async function typeLine(
	project: Project,
	id: string,
	driver: TerminalDriver,
	line: string,
	since: number,
	onTyping = () => {},
): Promise<void> {
	await requireIdle(project, id, since);
	const readPrompt = await promptReader(readSession(project, id), driver);
	const listingFailure = readListingFailure(project);
	if (!readPrompt && listingFailure) throw new HeldBack(`an open dialog could not be ruled out: ${listingFailure}`);
	const draft = readPrompt ? await readPrompt() : '';
	if (draft === undefined) throw new HeldBack('a dialog is open, or the prompt is out of sight');
	if (draft !== '') throw new HeldBack('the user has a draft');
	requireNoNewTurn(project, id, since);

	onTyping();
	await driver.type(line);
	if (!driver.submit) return;
	// With no screen to watch, a pause keeps the agent from taking the Enter for part of a paste.
	if (!readPrompt) await pause(300);
	if (
		readPrompt &&
		!(await waitUntil(async () => (await readPrompt())?.replace(/\s/g, '') === line.replace(/\s/g, ''), 3000, 50))
	) {
		const cause = `the line was typed, and Enter was not pressed, because the prompt held something else`;
		throw new ForklineError('held-back', cause, 'look at the session');
	}
	await driver.submit();
}
