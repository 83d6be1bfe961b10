// Which variables decide a Claude Code's account, what is stored of them, and how an environment is made from that.
import {resolve} from 'node:path';
import {ForklineError} from '../../errors.js';
import type {Account} from '../../model/sessions/facts.js';
import {type Environment, launchEnvironment} from '../../system/environment.js';
import {fingerprint} from '../accounts.js';

const oneOf = (patterns: string) => new RegExp(`^(${patterns.trim().split(/\s+/).join('|')})$`);

const plain = oneOf(`CLAUDE_CONFIG_DIR FORKLINE_CLAUDE
	ANTHROPIC_(\\w+_)?(BASE_URL|MODEL|PROFILE|REGION|REGION_PREFIX|RESOURCE|SERVICE_TIER|CONFIG_DIR|TOKEN_FILE|ID)
	CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_AWS) CLAUDE_CODE_SKIP_\\w+_AUTH CLAUDE_CODE_OAUTH_SCOPES
	CLAUDE_CODE_(CLIENT_CERT|CLIENT_KEY|CERT_STORE) NODE_EXTRA_CA_CERTS (HTTPS?|NO)_PROXY (https?|no)_proxy
	AWS_(PROFILE|REGION|DEFAULT_REGION|CONFIG_FILE|SHARED_CREDENTIALS_FILE|ROLE_ARN|WEB_IDENTITY_TOKEN_FILE)
	CLOUD_ML_REGION VERTEX_REGION_\\w+ GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_PROJECT) GCLOUD_PROJECT CLOUDSDK_CONFIG
	AZURE_(CLIENT_ID|TENANT_ID|CONFIG_DIR)`);

const secret = oneOf(`ANTHROPIC_(\\w+_)?(API_KEY|AUTH_TOKEN|IDENTITY_TOKEN|CUSTOM_HEADERS)
	CLAUDE_CODE_(OAUTH_TOKEN|OAUTH_REFRESH_TOKEN|CLIENT_KEY_PASSPHRASE)
	AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK) AZURE_CLIENT_SECRET`);

const isSecret = (name: string) => secret.test(name);

export const selectsAccount = (name: string) => plain.test(name) || secret.test(name);

/** Whose secret a shell holds depends on these. */
const saysWhoseSecret = (name: string) => name === 'CLAUDE_CONFIG_DIR' || name.endsWith('_BASE_URL');

/** Claude Code keeps this one from its tools and hooks. */
export const oauthToken = 'CLAUDE_CODE_OAUTH_TOKEN';

/** A shell may hold a cloud's keys for other work. They matter only if one of these switches is on. */
function findProviderSwitches(name: string): string[] | undefined {
	if (name.startsWith('AZURE_')) return ['CLAUDE_CODE_USE_FOUNDRY'];
	if (!name.startsWith('AWS_')) return undefined;
	return ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_MANTLE', 'CLAUDE_CODE_USE_ANTHROPIC_AWS'];
}

/** An address loses its user, password and query. A proxy's may have no scheme, and a password may hold any character. */
function withoutCredentials(name: string, value: string): string {
	if (!/_(URL|PROXY)$/i.test(name)) return value;
	return value.replace(/^([a-z][\w+.-]*:\/\/)?.*@/is, '$1').replace(/[?#].*/s, '');
}

const isPath = (name: string, value: string) =>
	name === 'CLAUDE_CONFIG_DIR' || (name === 'FORKLINE_CLAUDE' && value.includes('/'));

/** The account that an environment selects. Relative paths start from `cwd`. */
export function describeAccount(environment: Environment, cwd = '.'): Account {
	const account: Account = {variables: {}, secrets: {}};
	for (const name of Object.keys(environment).filter(selectsAccount).sort()) {
		const value = environment[name];
		if (!value) continue;
		const open = isSecret(name) ? undefined : withoutCredentials(name, value);
		if (open !== value) account.secrets[name] = fingerprint(value);
		if (open !== undefined) account.variables[name] = isPath(name, open) ? resolve(cwd, open) : open;
	}
	return account;
}

/** The variables that would have to change for a shell's secret to be a newer one of this account, not another's. */
function listConflicts(account: Account, shell: Environment, secret: string): string[] {
	const {variables} = describeAccount(shell);
	const names = Object.keys({...account.variables, ...variables});
	return names.filter(
		name => (saysWhoseSecret(name) || name === secret) && variables[name] !== account.variables[name],
	);
}

function findSecret(account: Account, name: string, shell: Environment, live: Environment[]): string | undefined {
	const held = [...live, shell].map(environment => environment[name]);
	const same = held.find(value => value && fingerprint(value) === account.secrets[name]);
	if (same) return same;
	return shell[name] && listConflicts(account, shell, name).length === 0 ? shell[name] : undefined;
}

function isNeeded({variables}: Account, secret: string): boolean {
	const isOn = (name: string) => /^(1|true|yes|on)$/i.test(variables[name] ?? '');
	return findProviderSwitches(secret)?.some(isOn) ?? true;
}

function isDecidedBy({isPartial, isTokenUnseen}: Account, name: string): boolean {
	if (isPartial) return name === 'CLAUDE_CONFIG_DIR';
	return name === oauthToken ? !isTokenUnseen : selectsAccount(name);
}

type Sources = {
	/** The acting shell. */
	shell?: Environment;
	/** The environment to put the account in. By default it is the shell's. */
	base?: Environment;
	/** Environments of live processes that may still hold the account's secrets. */
	live?: Environment[];
};

/** An environment with this account and no other. `missing` names the secrets that it needs and that were not found. */
export function applyAccount(account: Account | undefined, sources: Sources = {}) {
	const {shell = launchEnvironment(), base = shell, live = []} = sources;
	if (!account) return {environment: base, missing: []};
	const others = Object.entries(base).filter(([name]) => !isDecidedBy(account, name));
	const environment: Environment = {...Object.fromEntries(others), ...account.variables};
	const missing: string[] = [];
	for (const name of Object.keys(account.secrets)) {
		const value = findSecret(account, name, shell, live);
		if (value) environment[name] = value;
		else if (isNeeded(account, name)) missing.push(name);
	}
	return {environment, missing};
}

export function missingSecretError(session: string, account: Account, missing: string[], shell: Environment) {
	const names = missing.join(' and ');
	const conflicts = new Set(missing.flatMap(name => (shell[name] ? listConflicts(account, shell, name) : [])));
	if (conflicts.size === 0) {
		const cause = `"${session}" was started with ${names}, which this shell does not have`;
		return new ForklineError('account-missing', cause, `set ${names}, then try again`);
	}
	return new ForklineError(
		'account-missing',
		`"${session}" was started with ${names}, and this shell has that of another account`,
		`set ${names} as the session had it; to use a new value, also set ${[...conflicts].join(' and ')} as the session had it`,
	);
}
