import {installSessionRuntime} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {readJournal} from '../../model/journal.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {runningSessions} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {terminalVariables, type Variables} from '../../system/terminal-environment.js';
import {whoIsCalling} from '../../tracker/who-is-calling.js';
import {isActive, type OptIn, readOptIn, readTemplateFile, writeOptIn} from './opt-in.js';
import {builtInTerminal, detectTerminal, type TerminalName} from './terminals.js';

/** The running sessions of a folder that have Forkline's hooks. */
export const listHookedSessions = (project: Project, folder: string) =>
	runningSessions(readJournal(project)).filter(({cwd, run}) => cwd === folder && run?.hooked);

/** The variables of the terminal that will be typed into: the calling session's, else that of a session in the folder. */
function readTargetVariables(project: Project, folder: string): Variables {
	const run = listHookedSessions(project, folder)[0]?.run;
	if (!run || whoIsCalling().kind === 'session') return terminalVariables();
	return readRunStatus(project.store, run.id)?.terminal ?? {};
}

export async function turnOn(
	project: Project,
	folder: string,
	choice: {terminal?: TerminalName; templateFile?: string},
) {
	const name = choice.terminal ?? detectTerminal(readTargetVariables(project, folder)) ?? 'tmux';
	const ownTemplate = choice.templateFile === undefined ? undefined : readTemplateFile(choice.templateFile);
	const builtIn = builtInTerminal(name);
	const template = ownTemplate ?? builtIn.template();
	// Two of the templates run a script from there.
	await installSessionRuntime();
	writeOptIn({v: 1, folder, on: true, terminal: ownTemplate ? 'own template' : name, template, changedAt: Date.now()});

	const warnings: string[] = [];
	if (!template.read) {
		warnings.push('this terminal cannot be read, so drafts go unseen: /clear would be added to one, and sent with it');
	}
	if (!ownTemplate && builtIn.warning) warnings.push(builtIn.warning);
	return {warnings};
}

export function turnOff(folder: string): void {
	const optIn = readOptIn(folder);
	if (optIn) writeOptIn({...optIn, on: false, test: undefined, changedAt: Date.now()});
}

export function requireOptIn(folder: string): OptIn {
	const optIn = readOptIn(folder);
	if (optIn?.on) return optIn;
	throw new ForklineError('autoclear-off', `auto-clear is off in ${folder}`, hint`run ${step('autoclear on')} first`);
}

/** This is the object of `autoclear status --json`. */
export function readAutoclearStatus(project: Project, folder: string) {
	const optIn = readOptIn(folder);
	const {on = false, terminal = null, test = null} = optIn ?? {};
	const sessions = Object.values(readJournal(project).sessions);
	const cleared = sessions.findLast(({cwd, autoclear}) => cwd === folder && autoclear);
	const outcome = cleared?.autoclear?.outcome ?? 'waiting for the turn to end';
	return {folder, on, active: isActive(optIn), terminal, test, last: cleared ? {session: cleared.id, outcome} : null};
}

export type AutoclearStatus = ReturnType<typeof readAutoclearStatus>;
