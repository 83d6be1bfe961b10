// A Codex account is its home folder, which holds its sign-in, its settings and its conversations.
import {resolve} from 'node:path';
import type {Account} from '../../model/sessions/facts.js';
import type {Session} from '../../model/sessions/session.js';
import {type Environment, launchEnvironment} from '../../system/environment.js';
import {findProgram as findOnPath, readConfiguredCommand} from '../command-line.js';

export function describe({CODEX_HOME: home}: Environment): Account {
	return {variables: home ? {CODEX_HOME: resolve(home)} : {}, secrets: {}};
}

/** Only a hook sees a process of Codex, and a hook has that process's environment. */
export const readAccount = () => describe(launchEnvironment());

/** A wrapper may choose the home itself. */
export const correctByHook = readAccount;

export const readRestrictions = () => [];

/** This shell's environment, with the account's home in place of its own. */
export function makeEnvironment(account: Account = readAccount()): Environment {
	const {CODEX_HOME, ...rest} = launchEnvironment();
	return {...rest, ...account.variables};
}

export const requireEnvironment = ({account}: Session) => makeEnvironment(account);

export const findProgram = () => findOnPath(readConfiguredCommand('codex')?.[0] ?? 'codex');
