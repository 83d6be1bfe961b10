// A session goes on under its own account, and a fork under its source's, whichever shell starts it.
import type {Agent} from '../../agents/agent.js';
import type {Command} from '../../agents/launcher.js';
import {getAgent} from '../../agents/registry.js';
import {type Journal, readJournal, record} from '../../model/journal.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {launchEnvironment} from '../../system/environment.js';
import {signInFacts} from '../../tracker/record-account.js';

/** The session whose account a launch takes: its own once it has run, else the nearest source of the same agent. */
export function findAccountHolder(journal: Journal, session: Session, agent = getAgent(session.agent)) {
	const line = new Set([session]);
	for (const each of line) {
		const hasRun = each.account !== undefined || each.conversations.length > 0;
		if (hasRun && getAgent(each.agent).name === agent.name) return each;
		const source = getSession(journal, each.source?.session);
		if (source) line.add(source);
	}
	return undefined;
}

/** Throws if a process of this agent cannot go on under the session's account from this shell. */
export async function checkAccount(agent: Agent, session: Session | undefined): Promise<void> {
	if (!session || getAgent(session.agent) !== agent) return;
	const accounts = await agent.accounts?.();
	const environment = accounts?.requireEnvironment(session);
	if (environment) accounts?.findProgram?.(environment);
}

/** Records the account that a launch will run on, and returns its command with that account's program and environment. */
export async function signIn(project: Project, session: Session, command: Command): Promise<Command> {
	const accounts = await getAgent(session.agent).accounts?.();
	if (!accounts) return command;
	const holder = findAccountHolder(readJournal(project), session);
	const shell = launchEnvironment();
	const addedByLauncher = Object.entries(command.environment).filter(([name, value]) => shell[name] !== value);
	const kept = holder ? accounts.requireEnvironment(holder) : shell;
	const environment = {...kept, ...Object.fromEntries(addedByLauncher)};
	const program = (holder && accounts.findProgram?.(environment)) ?? command.program;
	record(project, ...signInFacts(session, accounts.describe(environment)));
	return {...command, program, environment};
}
