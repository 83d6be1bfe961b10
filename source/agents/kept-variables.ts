// Keeps the variables that choose an agent's account, for an agent that has no more to its account than those.
import {createHash} from 'node:crypto';
import {ForklineError} from '../errors.js';
import type {Account} from '../model/sessions/facts.js';
import type {Session} from '../model/sessions/session.js';
import {type Environment, launchEnvironment} from '../system/environment.js';
import {readLiveEnvironment} from './live-environment.js';

/** Sixteen bits tell two secrets apart, and are too few to confirm a guess at one. */
export const fingerprint = (value: string) => createHash('sha256').update(value).digest('hex').slice(0, 4);

/** A variable that is not set is recorded as empty, so that no other shell can supply it. An address may hold a secret. */
export function describeVariables(environment: Environment, plain: string[], secret: string[]): Account {
	const account: Account = {variables: {}, secrets: {}};
	for (const name of [...plain, ...secret]) {
		const value = environment[name] ?? '';
		if (value && (secret.includes(name) || /:\/\/.*[@?]/.test(value))) account.secrets[name] = fingerprint(value);
		else account.variables[name] = value;
	}
	return account;
}

/** A shell's environment with the account's variables, and without its secrets. */
export function applyVariables({variables, secrets}: Account, shell: Environment): Environment {
	const isDropped = (name: string) => variables[name] === '' || name in secrets;
	return Object.fromEntries(Object.entries({...shell, ...variables}).filter(([name]) => !isDropped(name)));
}

type Options = {
	/** Other places than the shell from which the agent takes variables. */
	saved?: Environment[];
	/** Without this secret, the agent might go on under another sign-in. */
	isNeeded: (name: string) => boolean;
};

/** This shell's environment on a session's account. A secret that is nowhere as it was counts as rotated. */
export function restoreVariables({name: session, account, run}: Session, {saved = [], isNeeded}: Options): Environment {
	const shell = launchEnvironment();
	if (!account) return shell;
	const live = readLiveEnvironment(run);
	const isSamePlace = Object.entries(account.variables).every(
		([name, value]) => !/_(URL|HOME)$/.test(name) || (shell[name] ?? '') === value,
	);
	const environment = applyVariables(account, shell);
	for (const [name, mark] of Object.entries(account.secrets)) {
		const same = [live, ...saved, shell].map(each => each?.[name]).find(value => value && fingerprint(value) === mark);
		const value = same ?? (isSamePlace ? (shell[name] ?? saved[0]?.[name]) : undefined);
		if (value) environment[name] = value;
		else if (isNeeded(name) || name.endsWith('_URL')) {
			const cause = `"${session}" was started with ${name}, which this shell does not have`;
			throw new ForklineError('account-missing', cause, `set ${name} as the session had it, then try again`);
		}
	}
	return environment;
}
