// The one place where Forkline types into a session.

import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {findSession, readSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {pause, waitUntil} from '../../system/wait.js';
import {minute} from '../../text/time.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {currentActivity} from '../../tracker/runs.js';
import type {Template} from './template.js';
import {createDriver, type TerminalDriver} from './terminal-driver.js';

export const longestStopWait = 2 * minute;
const settling = 1500;

export const heldBack = (why: string) =>
	new ForklineError(
		'held-back',
		`nothing was typed, because ${why}`,
		'do it by hand, or try again when the session is idle',
	);

export function sessionDriver(project: Project, session: Session, template: Template): TerminalDriver {
	const variables = readRunStatus(project.store, session.run?.id ?? '')?.terminal ?? {};
	if (session.run?.address?.host !== 'background') return createDriver(template, variables);
	throw new ForklineError(
		'no-terminal',
		`"${session.name}" runs in background mode, and has no terminal to type into`,
		'use tmux as the host, or fork it',
	);
}

/** The session's live file, unless it has ended or begun a turn since a time. */
function unmoved(project: Project, id: string, since: number) {
	const session = findSession(readJournal(project), id);
	const live = session.run && readRunStatus(project.store, session.run.id);
	if (live?.session !== id || currentActivity(project, session).status === 'ended')
		throw heldBack('the conversation has ended');
	if ((live.promptedAt ?? 0) > since) throw heldBack('a new turn began');
	return live;
}

/** Waits for the session's own `Stop` after a time, and then for its screen to settle. */
export async function awaitStop(project: Project, id: string, since: number, limit = longestStopWait): Promise<void> {
	const stopped = await waitUntil(() => (unmoved(project, id, since).stoppedAt ?? 0) > since, limit, 100);
	if (!stopped) throw heldBack('the turn did not end within two minutes');
	await pause(settling);
}

async function checkIdle(project: Project, id: string, since: number): Promise<void> {
	await refreshRunning(project, true);
	unmoved(project, id, since);
	const {status} = currentActivity(project, findSession(readJournal(project), id));
	if (status !== 'idle') throw heldBack(status === 'waiting' ? 'a dialog is open' : 'a new turn began');
}

/** Types a line at an idle, empty prompt, and presses Enter only once the prompt is seen to hold just that. */
export async function typeLine(
	project: Project,
	id: string,
	{type, submit, read}: TerminalDriver,
	line: string,
	since: number,
	onTyping = () => {},
): Promise<void> {
	await checkIdle(project, id, since);
	const promptBox = await getAgent(readSession(project, id).agent).promptBox?.();
	if (!promptBox) throw heldBack('Forkline cannot see the prompt of this agent');
	const {typedAtPrompt} = promptBox;
	const draft = read ? typedAtPrompt(await read()) : '';
	if (draft !== '')
		throw heldBack(draft === undefined ? 'a dialog is open, or the prompt is out of sight' : 'the user has a draft');
	unmoved(project, id, since);
	onTyping();
	await type(line);
	if (!submit) return;
	// With no screen to watch, a pause keeps Claude from taking the Enter for part of a paste.
	const shown = read
		? await waitUntil(async () => typedAtPrompt(await read()) === line, 3000, 50)
		: await pause(300).then(() => true);
	if (!shown)
		throw new ForklineError(
			'held-back',
			`${line} was typed, and Enter was not pressed, because the prompt held something else`,
			'look at the session',
		);
	await submit();
}
