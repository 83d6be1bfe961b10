// Auto-clear is active only once a harmless marker has been typed, and seen to arrive.

import {createInterface} from 'node:readline';
import {explain, ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {terminalVariables} from '../../system/terminal-environment.js';
import {waitUntil} from '../../system/wait.js';
import {type OptIn, readOptIn, writeOptIn} from './opt-in.js';
import {listHookedSessions, requireOptIn} from './setup.js';
import {createDriver, missingVariable} from './terminals.js';
import {isAwaited, newMarker, receiveMarker} from './test-marker.js';
import {sessionDriver, typeLine, waitForStop} from './type-safely.js';

type TypeMarker = (marker: string) => Promise<void>;

/** Returns why the marker did not arrive, if it did not. */
async function sendMarker(type: TypeMarker): Promise<string | undefined> {
	const marker = newMarker();
	try {
		await type(marker);
		const arrived = await waitUntil(() => !isAwaited(marker), 8000);
		return arrived ? undefined : 'the marker did not arrive';
	} catch (error) {
		return explain(error).message;
	} finally {
		receiveMarker(marker);
	}
}

/** A test that fails, for whatever cause, turns auto-clear off. */
async function runTest(optIn: OptIn, type: TypeMarker): Promise<void> {
	const failure = await sendMarker(type);
	// A result does not count for a template that was set while the test ran.
	const unchanged = readOptIn(optIn.folder)?.changedAt === optIn.changedAt;
	if (unchanged)
		writeOptIn({...optIn, on: !failure, test: {passed: !failure, detail: failure ?? 'the marker arrived'}});
	if (!failure && unchanged) return;
	throw new ForklineError(
		'test-failed',
		failure ? `the test failed, so auto-clear is off: ${failure}` : 'auto-clear was changed during the test',
		hint`run ${step('autoclear on')}, then test again`,
	);
}

/** The session's own hook sees the marker, and keeps it from the model. With `askedAt`, the turn of that time must end first. */
export function testInSession(project: Project, session: Session, askedAt?: number): Promise<void> {
	const optIn = requireOptIn(session.cwd);
	return runTest(optIn, async marker => {
		const driver = sessionDriver(project, session, optIn.template);
		if (askedAt) await waitForStop(project, session.id, askedAt);
		await typeLine(project, session.id, driver, marker, askedAt ?? Date.now());
	});
}

/** For a session that asks for its own test: another process types the marker once this turn has ended. */
export function armTest(project: Project, session: Session): void {
	startWorker(project, {job: 'autoclear-test', session: session.id, askedAt: Date.now()});
}

/** Types the marker into the terminal that this command runs in, and reads it back. */
async function testInThisTerminal(optIn: OptIn): Promise<void> {
	const lines = createInterface({input: process.stdin}).on('line', receiveMarker);
	try {
		await runTest(optIn, async marker => {
			const {type, submit} = createDriver(optIn.template, terminalVariables());
			await type(marker);
			await submit?.();
		});
	} finally {
		lines.close();
	}
}

/** Tests in this terminal if the template can type into it, else in the folder's one session. */
export function testInFolder(project: Project, optIn: OptIn): Promise<void> {
	const canTypeHere = process.stdin.isTTY && !missingVariable(optIn.template, terminalVariables());
	const [session, ...others] = listHookedSessions(project, optIn.folder);
	if (canTypeHere || !session) return testInThisTerminal(optIn);
	if (others.length === 0) return testInSession(project, session);
	throw new ForklineError('ambiguous', 'several sessions run in this folder', 'name the one to test in');
}
