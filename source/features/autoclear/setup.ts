import {createInterface} from 'node:readline';
import {findParentAgent, installSessionRuntime} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import {readJournal} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {terminalVariables} from '../../system/terminal-variables.js';
import {waitUntil} from '../../system/wait.js';
import {type OptIn, readOptIn, writeOptIn} from './opt-in.js';
import {readTemplateFile} from './template.js';
import {createDriver} from './terminal-driver.js';
import {builtIn, detectTerminal, type TerminalName} from './terminals.js';
import {isAwaited, newMarker, receiveMarker} from './test-marker.js';
import {awaitStop, sessionDriver, typeLine} from './type-safely.js';

export const sessionsIn = (project: Project, folder: string) =>
	runningSessions(readJournal(project)).filter(({cwd, run}) => cwd === folder && run?.hooked);

export async function turnOn(
	project: Project,
	folder: string,
	choice: {terminal?: TerminalName; templateFile?: string},
) {
	const [session] = sessionsIn(project, folder);
	const variables =
		findParentAgent() || !session?.run
			? terminalVariables()
			: (readRunStatus(project.store, session.run.id)?.terminal ?? {});
	const name = choice.terminal ?? detectTerminal(variables) ?? 'tmux';
	const own = choice.templateFile === undefined ? undefined : readTemplateFile(choice.templateFile);
	// Two of the templates run a script from there.
	await installSessionRuntime();
	const optIn = writeOptIn({
		v: 1,
		folder,
		on: true,
		terminal: own ? 'own template' : name,
		template: own ?? builtIn(name).template(),
		changedAt: Date.now(),
	});
	const blind =
		!optIn.template.read &&
		'this terminal cannot be read, so drafts go unseen: /clear would be added to one, and sent with it';
	return {optIn, warnings: [blind, !own && builtIn(name).warning].filter(warning => typeof warning === 'string')};
}

export function turnOff(folder: string): OptIn | undefined {
	const optIn = readOptIn(folder);
	return optIn && writeOptIn({...optIn, on: false, test: undefined, changedAt: Date.now()});
}

export function optInToTest(folder: string): OptIn {
	const optIn = readOptIn(folder);
	if (optIn?.on) return optIn;
	throw new ForklineError('autoclear-off', `auto-clear is off in ${folder}`, 'run `forkline autoclear on` first');
}

/** A test that fails, for whatever cause, turns auto-clear off. */
async function test(optIn: OptIn, send: (marker: string) => Promise<void>): Promise<OptIn> {
	const marker = newMarker();
	const failure = await send(marker)
		.then(() => waitUntil(() => !isAwaited(marker), 8000))
		.then(
			arrived => (arrived ? undefined : 'the marker did not arrive'),
			error => explain(error).message,
		);
	receiveMarker(marker);
	// A result does not count for a template that was set while the test ran.
	const unchanged = readOptIn(optIn.folder)?.changedAt === optIn.changedAt;
	const tested = {...optIn, on: !failure, test: {passed: !failure, detail: failure ?? 'the marker arrived'}};
	if (unchanged) writeOptIn(tested);
	if (!failure && unchanged) return tested;
	throw new ForklineError(
		'test-failed',
		failure ? `the test failed, so auto-clear is off: ${failure}` : 'auto-clear was changed during the test',
		'run `forkline autoclear on`, then test again',
	);
}

/** The session's own hook sees the marker, and keeps it from the model. With `afterTurn`, it first waits for the turn to end. */
export function testInSession(project: Project, session: Session, afterTurn?: number): Promise<OptIn> {
	const optIn = optInToTest(session.cwd);
	return test(optIn, async marker => {
		const typist = sessionDriver(project, session, optIn.template);
		if (afterTurn) await awaitStop(project, session.id, afterTurn);
		await typeLine(project, session.id, typist, marker, afterTurn ?? Date.now());
	});
}

/** Types the marker into the terminal that this command runs in, and reads it back. */
export function testInThisTerminal(optIn: OptIn): Promise<OptIn> {
	const lines = createInterface({input: process.stdin}).on('line', receiveMarker);
	const send = async (marker: string) => {
		const {type, submit} = createDriver(optIn.template, terminalVariables());
		await type(marker);
		await submit?.();
	};
	return test(optIn, send).finally(() => lines.close());
}
