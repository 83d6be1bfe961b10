// A headless Claude Code asks nothing: it trusts any folder, starts any server and pays with any key that it finds.
// This works out what the user has agreed to for the source, so that the scribe can be held to that.
import {realpathSync} from 'node:fs';
import {homedir} from 'node:os';
import {dirname, join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import type {Environment} from '../../system/environment.js';
import {attempt, readJson, tryStat} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';
import {withKeychainAdvice} from '../../system/keychain.js';
import type {ScribeRequest} from '../scribe.js';
import {describeAccount} from './account-variables.js';
import {takeFlags} from './flags.js';
import {type Layer, readLayers} from './settings.js';
import {openTranscript} from './transcript/read.js';
import {findRoute, type Route} from './transcript/state.js';

const table = z.record(z.string(), z.unknown());
const names = z.catch(z.array(z.string()), []);

const answersSchema = z.object({
	customApiKeyResponses: z.catch(z.optional(z.object({approved: names, rejected: names})), undefined),
	projects: z.catch(z.record(z.string(), z.catch(table, {})), {}),
});

/** What the user has answered in Claude Code's dialogs. */
type Answers = z.infer<typeof answersSchema>;

export type Consent = {
	/** The value for `--setting-sources`, if some of the project's settings are left out. */
	sources?: string;
	/** The servers in `.mcp.json` that the user has not approved. */
	unapprovedServers: string[];
	/** Settings that take away the ways to pay which the source does not use. */
	signIn: {env: Environment; apiKeyHelper?: string};
	route?: Route;
};

function listParents(folder: string): string[] {
	return dirname(folder) === folder ? [folder] : [folder, ...listParents(dirname(folder))];
}

/** Trust covers a folder's subfolders and a repository's worktrees, but not a repository inside the folder. */
function listProjectAnswers(cwd: string, {projects}: Answers): Record<string, unknown>[] {
	const checkout = findCheckout(cwd);
	const parents = listParents(cwd);
	const folders = checkout ? [...parents.filter(({length}) => length >= checkout.top.length), checkout.main] : parents;
	return folders.map(folder => projects[folder.normalize()] ?? {});
}

const readTable = (path: string) => attempt(() => table.parse(readUsersJson(path, cause => new Error(cause), {})));

/** Settings that run nothing, open no folder and choose no account. Hooks are off for a scribe. */
const harmlessSchema = z.strictObject({
	$schema: z.optional(z.unknown()),
	hooks: z.optional(z.unknown()),
	permissions: z.optional(z.strictObject({allow: z.optional(names), ask: z.optional(names), deny: z.optional(names)})),
});

/** A source takes up a change of settings as it runs, so it has used those that were saved before its last reply. */
function listUnusedSources({transcript, source}: ScribeRequest, cwd: string, isTrusted: boolean): string[] {
	const lastReply = openTranscript(transcript).lastEvent(({kind}) => kind === 'usage');
	const usedAt = Math.max(lastReply?.at ?? 0, source.run?.bound ? source.run.startedAt : 0);
	const isUnused = (path: string) => {
		const changedAt = tryStat(path)?.ctimeMs;
		if (changedAt === undefined) return false;
		return !isTrusted || (changedAt > usedAt && !harmlessSchema.safeParse(readTable(path)).success);
	};
	const localFiles = [cwd, findCheckout(cwd)?.main ?? cwd].map(folder => join(folder, '.claude/settings.local.json'));
	const hasUnknownServers = listServerFiles(cwd).some(path => !readTable(path));
	return [
		...(hasUnknownServers || isUnused(join(cwd, '.claude/settings.json')) ? ['project'] : []),
		...(localFiles.some(isUnused) ? ['local'] : []),
	];
}

const listServerFiles = (cwd: string) =>
	listParents(cwd)
		.map(folder => join(folder, '.mcp.json'))
		.filter(tryStat);

function listUnapprovedServers(cwd: string, approvals: Record<string, unknown>[]): string[] {
	if (approvals.find(values => 'enableAllProjectMcpServers' in values)?.enableAllProjectMcpServers === true) return [];
	const approved = approvals.flatMap(values => names.parse(values.enabledMcpjsonServers));
	const servers = listServerFiles(cwd).flatMap(path =>
		Object.keys(table.safeParse(readTable(path)?.mcpServers).data ?? {}),
	);
	return servers.filter(name => !approved.includes(name));
}

const keyName = 'ANTHROPIC_API_KEY';

/** Claude Code asks once about each key, and remembers its last 20 characters. */
function mayUseKey(request: ScribeRequest, shell: Environment, layers: Layer[], answers: Answers, route?: Route) {
	const inSettings = layers.map(({values}) => table.safeParse(values.env).data?.[keyName]).find(Boolean);
	const ending = String(inSettings ?? shell[keyName] ?? '')
		.trim()
		.slice(-20);
	const {approved = [], rejected = []} = answers.customApiKeyResponses ?? {};
	if (route?.credential === 'login' || rejected.includes(ending)) return false;
	// A key that takes the place of the one with which the source paid is that key, rotated.
	const isSourcesOwn = inSettings !== undefined || request.source.account?.secrets[keyName] !== undefined;
	return approved.includes(ending) || (route?.credential === 'key' && isSourcesOwn);
}

const cloudSwitches = ['BEDROCK', 'VERTEX', 'FOUNDRY', 'MANTLE', 'ANTHROPIC_AWS'].map(
	name => `CLAUDE_CODE_USE_${name}`,
);

const isCloud = ({provider}: Route) => provider !== 'firstParty' && provider !== 'customEndpoint';

/** An empty value cancels what the shell or the user's settings hold. */
function cancelOtherSignIns(route: Route | undefined, usesKey: boolean): Consent['signIn'] {
	const isDirect = route !== undefined && !isCloud(route);
	const hasNoToken = isDirect && route.credential !== 'token';
	const cancelled = [
		...(usesKey ? [] : [keyName]),
		...(isDirect ? cloudSwitches : []),
		...(hasNoToken ? ['ANTHROPIC_AUTH_TOKEN'] : []),
		...(route?.provider === 'firstParty' ? ['ANTHROPIC_BASE_URL'] : []),
	];
	return {env: Object.fromEntries(cancelled.map(name => [name, ''])), ...(hasNoToken && {apiKeyHelper: ''})};
}

export function readConsent(request: ScribeRequest, flags: readonly string[], environment: Environment): Consent {
	const cwd = realpathSync(request.cwd);
	const answersFile = join(environment.CLAUDE_CONFIG_DIR || environment.HOME || homedir(), '.claude.json');
	const answers = readJson(answersFile, answersSchema) ?? {projects: {}};
	const projectAnswers = listProjectAnswers(cwd, answers);
	const isTrusted = projectAnswers.some(({hasTrustDialogAccepted}) => hasTrustDialogAccepted === true);

	const given = takeFlags(flags, ['--setting-sources']).values.get('--setting-sources') ?? 'user,project,local';
	const asked = given.split(',').map(name => name.trim());
	const unused = listUnusedSources(request, cwd, isTrusted);
	const kept = asked.filter(name => !unused.includes(name));
	const args = [...flags, `--setting-sources=${kept}`];
	const layers = readLayers({cwd, args, account: describeAccount(environment)});

	const route = findRoute(request.transcript);
	return {
		sources: kept.length < asked.length ? kept.join() : undefined,
		unapprovedServers: listUnapprovedServers(cwd, [...layers.map(({values}) => values), ...projectAnswers]),
		signIn: cancelOtherSignIns(route, mayUseKey(request, environment, layers, answers, route)),
		route,
	};
}

const startSchema = z.object({
	account: z.object({
		apiProvider: z.optional(z.string()),
		tokenSource: z.optional(z.string()),
		apiKeySource: z.optional(z.string()),
	}),
});

const payers = {
	login: 'a subscription',
	key: 'an API key',
	token: "a token or a helper's key",
	cloud: 'a cloud provider',
	none: 'nothing',
};

function namePayer({apiProvider = 'firstParty', tokenSource, apiKeySource}: z.infer<typeof startSchema>['account']) {
	if (apiProvider !== 'firstParty') return 'cloud';
	if (tokenSource === 'ANTHROPIC_AUTH_TOKEN' || tokenSource === 'apiKeyHelper') return 'token';
	if (apiKeySource && apiKeySource !== 'none') return 'key';
	return tokenSource === 'none' ? 'none' : 'login';
}

/** Throws if the scribe, by its answer to `initialize`, would not pay as its source did. */
export function checkPayer(start: unknown, {route, sources}: Consent, source: string): void {
	const account = startSchema.safeParse(start).data?.account;
	if (!account || !route) return;
	const paid = Object.entries(payers).find(([kind]) => kind === (isCloud(route) ? 'cloud' : route.credential));
	const payer = namePayer(account);
	if (!paid || paid[0] === payer) return;
	const change = payer === 'none' ? 'the scribe has no such sign-in' : `the scribe would pay with ${payers[payer]}`;
	const leftOut = sources === undefined ? '' : ", without the project's settings, which are new or not trusted";
	const cause = `"${source}" paid with ${paid[1]}, and ${change}${leftOut}`;
	if (payer !== 'none' || paid[0] !== 'login') {
		const hint = 'give the session a prompt on the sign-in that is to pay, or take a draft with `--no-model`';
		throw new ForklineError('account-missing', cause, hint);
	}
	throw new ForklineError(
		'account-missing',
		`${cause}: you are signed out, or this Claude Code runs headless in bare mode, which reads no subscription`,
		withKeychainAdvice('run /login if you are signed out, or take a draft with `--no-model`'),
	);
}
