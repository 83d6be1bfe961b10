// The part that keeps a session's account, and the code for an account that is only some variables.

import {createHash} from 'node:crypto';
import {ForklineError} from '../errors.js';
import type {Account} from '../model/sessions/facts.js';
import type {Run, Session} from '../model/sessions/session.js';
import {type Environment, launchEnvironment, readProcessEnvironment} from '../system/environment.js';
import {isAliveHere} from '../system/process.js';
import {runSync} from '../system/run.js';

/** A live process of an agent. */
export type SeenProcess = {
	pid: number;
	cwd: string;
	job?: string;
	/** This code runs in one of its hooks. */
	isCaller: boolean;
	/** The account whose list showed it. */
	listedUnder?: Account;
};

export type Accounts = {
	describe(environment: Environment): Account;
	readAccount(process: SeenProcess): Account;
	/** In a hook: the account with what only the process itself can show. */
	correctByHook(account: Account): Account;
	/** The flags that limit what a process may do. They hold no secret. */
	readRestrictions(process: SeenProcess): string[];
	/** The environment for a process that goes on from this session. Throws if a secret of its account is gone. */
	requireEnvironment(session: Session): Environment;
	/** The program that an environment selects. Throws if it is missing. Without this, the launcher's stands. */
	findProgram?(environment: Environment): string;
};

/** A launch gives its tmux session its variables too. A line that names none goes on with the value before it. */
function readLaunchVariables({address, launcher}: Run): Environment | undefined {
	if (!launcher || address?.host !== 'tmux') return undefined;
	const shown = runSync('tmux', ['-u', '-S', address.socket, 'show-environment', '-t', address.pane], {
		action: 'show-environment',
	});
	const entries = shown.ok ? shown.value.trimEnd().split(/\n(?=[A-Za-z_]\w*=|-[A-Z_0-9]+$)/m) : [];
	const variables = entries.filter(entry => /^\w+=/.test(entry)).map(entry => entry.split(/=(.*)/s, 2));
	return variables.length > 0 ? Object.fromEntries(variables) : undefined;
}

/** The environment that a live run was started with, which none of its commands can change. macOS may hide a process's. */
export function readLiveEnvironment(run: Run | undefined): Environment | undefined {
	if (!run?.process || !isAliveHere(run.process)) return undefined;
	return readProcessEnvironment(run.process.pid) ?? readLaunchVariables(run);
}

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
