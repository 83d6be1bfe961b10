// A Codex account is its home folder, which holds its sign-in, settings and conversations, and the keys in its shell.
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';
import type {Account} from '../../model/sessions/facts.js';
import type {Session} from '../../model/sessions/session.js';
import {type Environment, launchEnvironment} from '../../system/environment.js';
import {listFolder, readText} from '../../system/files.js';
import {applyVariables, describeVariables, restoreVariables} from '../accounts.js';
import {findProgram as findOnPath, readConfiguredCommand} from '../command-line.js';

const plain = ['OPENAI_BASE_URL', 'OPENAI_ORGANIZATION', 'OPENAI_PROJECT'];
const ownKeys = ['CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'];

/** The variables from which the providers in the settings and profiles take their keys. */
function listProviderKeys(home: string): string[] {
	const files = listFolder(home).filter(name => name.endsWith('config.toml'));
	const settings = files.map(name => readText(join(home, name))).join('\n');
	return [...settings.matchAll(/\benv_key\s*=\s*["'](\w+)["']/g)].flatMap(([, name]) => name ?? []);
}

function withHome({variables, secrets}: Account, home: string | undefined): Account {
	const {CODEX_HOME, ...others} = variables;
	return {variables: home ? {...others, CODEX_HOME: resolve(home)} : others, secrets};
}

export function describe(environment: Environment): Account {
	const {CODEX_HOME: home} = environment;
	const keys = [...ownKeys, 'OPENAI_API_KEY', ...listProviderKeys(home || join(homedir(), '.codex'))];
	return withHome(describeVariables(environment, plain, keys), home);
}

/** Only a hook sees a process of Codex, and a hook has that process's environment. */
export const readAccount = () => describe(launchEnvironment());

/** A wrapper may choose the home itself. */
export const correctByHook = (account: Account) => withHome(account, process.env.CODEX_HOME);

export const readRestrictions = () => [];

/** An account that names no home has the default one. */
function dropOtherHome(environment: Environment, account: Account | undefined): Environment {
	const {CODEX_HOME, ...rest} = environment;
	return !account || account.variables.CODEX_HOME ? environment : rest;
}

/** The environment for a command that calls no model. */
export const makeEnvironment = (account: Account = readAccount()) =>
	dropOtherHome(applyVariables(account, launchEnvironment()), account);

/** Codex itself names a provider's key that is missing. */
export const requireEnvironment = (session: Session) =>
	dropOtherHome(restoreVariables(session, {isNeeded: name => ownKeys.includes(name)}), session.account);

export const findProgram = () => findOnPath(readConfiguredCommand('codex')?.[0] ?? 'codex');
