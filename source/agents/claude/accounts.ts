// The account and the surroundings of a live Claude Code, and the environment of one that goes on from it.

import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import type {Account} from '../../model/sessions/facts.js';
import type {Session} from '../../model/sessions/session.js';
import {type Environment, launchEnvironment, readProcessEnvironment} from '../../system/environment.js';
import {isAliveHere, readCommandLine} from '../../system/process.js';
import {readLiveEnvironment, type SeenProcess} from '../accounts.js';
import {applyAccount, describeAccount, missingSecretError, oauthToken} from './account-variables.js';
import {claudeHome, findAccount} from './home.js';
import {readJobStart, readSupervisorEnvironment} from './process-files.js';
import {listSettingsVariables, pickRestrictions} from './settings.js';

export {claudePath as findProgram} from './executable.js';
export {describeAccount as describe};

const keep = (environment: Environment, passes: (name: string) => boolean) =>
	Object.fromEntries(Object.entries(environment).filter(([name]) => passes(name)));

/** A hook has its session's environment, with what the settings add, and without the OAuth token. */
function readHookAccount({job, cwd}: SeenProcess): Account {
	const fromSettings = listSettingsVariables(claudeHome(), cwd);
	const account = describeAccount(keep(launchEnvironment(), name => !fromSettings.includes(name)));
	if (!job) return {...account, isTokenUnseen: true};
	if (readJobStart(job, account).hasOauthToken) account.secrets[oauthToken] = '';
	return account;
}

export function readAccount(seen: SeenProcess): Account {
	const own = seen.job ? undefined : readProcessEnvironment(seen.pid);
	if (own) return describeAccount(own, seen.cwd);
	if (seen.isCaller) return readHookAccount(seen);
	const folder = (seen.listedUnder ?? describeAccount(launchEnvironment())).variables.CLAUDE_CONFIG_DIR;
	return {variables: folder ? {CLAUDE_CONFIG_DIR: folder} : {}, secrets: {}, isPartial: true};
}

/** A wrapper may choose the config folder itself. Only a hook of the process shows that. */
export function correctByHook(account: Account): Account {
	const folder = describeAccount(launchEnvironment()).variables.CLAUDE_CONFIG_DIR;
	if (!folder || folder === claudeHome(account)) return account;
	return {...account, variables: {...account.variables, CLAUDE_CONFIG_DIR: folder}};
}

export function readRestrictions({pid, job, cwd, listedUnder}: SeenProcess): string[] {
	return pickRestrictions(job ? readJobStart(job, listedUnder).flags : readCommandLine(pid).slice(1), cwd);
}

/** Forkline's own variables say how this command is to work, so they are the acting shell's. */
const isForklines = (name: string) => /^(FORKLINE_(?!CLAUDE$)|XDG_(STATE|CONFIG)_HOME$)/.test(name);

function readLiveEnvironments({run}: Session, account: Account | undefined, shell: Environment) {
	if (!account || account.isPartial || !run?.process || !isAliveHere(run.process)) return {};
	// A background process has its supervisor's environment, which may be that of another session's shell.
	if (run.address?.host === 'background') return {live: [readSupervisorEnvironment(account) ?? {}]};
	const own = readLiveEnvironment(run);
	if (!own) return {};
	return {live: [own], base: {...keep(own, name => !isForklines(name)), ...keep(shell, isForklines)}};
}

export function requireEnvironment(session: Session): Environment {
	const account = findAccount(session);
	const shell = launchEnvironment();
	const {environment, missing} = applyAccount(account, {shell, ...readLiveEnvironments(session, account, shell)});
	if (session.run && missing.includes(oauthToken) && !shell[oauthToken]) {
		throw new ForklineError(
			'account-missing',
			`"${session.name}" signs in with ${oauthToken}, which Claude Code keeps from its commands and tools`,
			hint`run ${step('fork', {session: session.id})} in a terminal where ${oauthToken} is set`,
		);
	}
	if (account && missing.length > 0) throw missingSecretError(session.name, account, missing, shell);
	return environment;
}
