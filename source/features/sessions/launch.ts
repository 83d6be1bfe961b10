import {basename, join} from 'node:path';
import {claudePath} from '../../agents/claude/executable.js';
import {takeFlags} from '../../agents/claude/flags.js';
import {installPlugin, pluginPath} from '../../agents/claude/plugin.js';
import {loadSettingsFlag, readRule} from '../../agents/claude/settings.js';
import {checkClaude} from '../../agents/claude/version.js';
import {agentCommand} from '../../agents/custom.js';
import {explain, ForklineError} from '../../errors.js';
import type {Host} from '../../hosts/host.js';
import {findSession} from '../../model/find.js';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import {type Fact, readJournal, record} from '../../model/journal.js';
import {runFile} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {launchEnvironment} from '../../system/environment.js';
import {tryStat, writeWhole} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {findProcess, thisProcess} from '../../system/process.js';
import {chosenHost, chosenHostName} from '../../tracker/choose-host.js';
import {endRun} from '../../tracker/runs.js';

/** Everything that can be found wrong before a session is recorded. */
export async function readyHost(cwd: string, agent?: string): Promise<Host> {
	const host = chosenHost();
	if (!agent) await checkClaude();
	else if (chosenHostName() !== 'tmux')
		throw new ForklineError(
			'tmux-missing',
			`${agent} needs tmux, since background mode is Claude's own`,
			'install tmux, and make it the host',
		);
	if (!tryStat(cwd)?.isDirectory()) {
		throw new ForklineError(
			'folder-gone',
			`the session's folder is gone: ${cwd}`,
			'make that folder again; or fork the session, to go on in the main checkout',
		);
	}
	installPlugin();
	return host;
}

/** To be recorded under the journal's lock, so that no two processes launch one session. */
export const runStarted = (session: string): Fact => ({
	type: 'run.started',
	session,
	run: newId(),
	launcher: thisProcess(),
});

/** Writes the run's settings, and returns Claude's flags. */
function flagsFor(project: Project, session: Session, run: string, isReceiver: boolean): string[] {
	const {values, rest} = takeFlags(session.args, ['--settings']);
	const own = loadSettingsFlag(values.get('--settings'), session.cwd);
	const document = readJournal(project).handoffs[session.handoff ?? '']?.path;
	const allow = [
		...(own.permissions?.allow ?? []),
		readRule(handoffsFolder(project), true),
		...(document ? [readRule(document)] : []),
	];
	const settings = {
		// Background mode would move a session to a worktree of Claude's own at its first edit.
		worktree: {bgIsolation: 'none'},
		...own,
		env: {...own.env, FORKLINE_RUN: join(basename(project.store), run)},
		permissions: {...own.permissions, allow},
	};
	const path = runFile(project.store, run, 'settings');
	writeWhole(path, JSON.stringify(settings));
	return [...rest, '--plugin-dir', pluginPath(isReceiver), '--settings', path, `--name=${session.name}`];
}

type Start = {prompt?: string; resume?: string};

function commandOf(project: Project, session: Session, run: string, {prompt, resume}: Start) {
	if (session.agent) {
		const document = readJournal(project).handoffs[session.handoff ?? '']?.path ?? '';
		const environment = {...launchEnvironment(), FORKLINE_RECEIVER: join(basename(project.store), session.id)};
		return {...agentCommand(session.agent, prompt ?? '', document), environment};
	}
	const args = [
		...flagsFor(project, session, run, Boolean(session.handoff && prompt)),
		...(resume ? ['--resume', resume] : []),
		// After `--`, Claude still takes a lone word such as `update` for one of its own commands.
		...(prompt ? ['--', /^[\w-]+$/.test(prompt) ? `${prompt} ` : prompt] : []),
	];
	return {program: claudePath(), args, environment: launchEnvironment()};
}

/** Starts the process of a session's recorded run. */
export async function launch(project: Project, host: Host, id: string, start: Start): Promise<Session> {
	const session = findSession(readJournal(project), id);
	const run = session.run?.id;
	if (!run) return session;
	try {
		const {name, cwd} = session;
		const {address, pid} = await host.start({
			store: project.store,
			run,
			name,
			cwd,
			...commandOf(project, session, run, start),
		});
		record(project, {type: 'run.placed', session: id, run, address, process: pid ? findProcess(pid) : undefined});
	} catch (error) {
		await endRun(project, id, run, {by: 'failure', reason: explain(error).message});
		throw error;
	}
	return findSession(readJournal(project), id);
}
