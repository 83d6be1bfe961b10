import type {Agent} from '../../agents/agent.js';
import {getAgent, installSessionRuntime} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import type {Host} from '../../hosts/host.js';
import {readSession} from '../../model/find.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {type Fact, readJournal, record} from '../../model/journal.js';
import {powersVariable} from '../../model/sessions/powers.js';
import type {Session} from '../../model/sessions/session.js';
import {revealFlags, scrubFlags} from '../../store/hidden-flags.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {startedProcess, thisProcess} from '../../system/process.js';
import {chooseHostName, loadHost} from '../../tracker/choose-host.js';
import {endRun} from '../../tracker/runs.js';
import {checkAccount, findAccountHolder, signIn} from './account.js';
import {checkProgram} from './caller-powers.js';

/**
 * Checks everything that can be found wrong before a session is recorded, and returns the host to start it in.
 * `from` is the session that is resumed or forked.
 */
export async function prepareLaunch(agent: Agent, cwd: string, from?: Session): Promise<Host> {
	const hostName = chooseHostName();
	await (await agent.launcher()).check();
	await checkAccount(agent, from);
	if (from && getAgent(from.agent) === agent) await checkProgram(agent, from);
	const host = await loadHost(hostName, agent);
	await host.check?.();
	if (!tryStat(cwd)?.isDirectory()) {
		throw new ForklineError(
			'folder-gone',
			`the session's folder is gone: ${cwd}`,
			'make that folder again; or fork the session, to go on in the main checkout',
		);
	}
	await installSessionRuntime();
	return host;
}

/** To be recorded under the journal's lock, so that no two processes launch one session. */
export const runStarted = (session: string): Fact => ({
	type: 'run.started',
	session,
	run: newId(),
	launcher: thisProcess(),
});

type Start = {prompt?: string; resume?: string};

/** Starts the process of a session's recorded run. */
export async function launch(project: Project, host: Host, id: string, start: Start): Promise<Session> {
	const session = readSession(project, id);
	const run = session.run?.id;
	if (!run) return session;
	try {
		const launcher = await getAgent(session.agent).launcher();
		const document = getHandoff(readJournal(project), session.handoff)?.path;
		const account = findAccountHolder(readJournal(project), session)?.account;
		const revealed = {...session, args: revealFlags(session.args)};
		const planned = await launcher.command({project, session: revealed, run, document, account, ...start});
		const {reports, ...command} = await signIn(project, session, planned);
		const {[powersVariable]: _callers, ...environment} = command.environment;
		const {address, pid} = await host.start({
			store: project.store,
			run,
			name: session.name,
			cwd: session.cwd,
			...command,
			environment,
		});
		const process = pid ? startedProcess(pid) : undefined;
		const hasPrompt = reports && Boolean(start.prompt);
		record(project, {type: 'run.placed', session: id, run, address, process, reports, hasPrompt});
	} catch (error) {
		const {code, message, hint} = explain(error);
		const reason = scrubFlags(message, session.args);
		await endRun(project, id, run, {by: 'failure', reason});
		throw reason === message ? error : new ForklineError(code, reason, hint);
	}
	return readSession(project, id);
}
