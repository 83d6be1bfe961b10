// A scribe is a fork that is never saved, in an app server of its own. Unlike `codex exec`, that says which settings are in force.

import {mkdtempSync, symlinkSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {listFolder, readText, remove} from '../../system/files.js';
import type {Answer, OpenScribe, ScribeRequest} from '../scribe.js';
import {cutOffError, type ScribeLaunch, scribeError, tooLongError} from '../scribe-process.js';
import {describe, findProgram, requireEnvironment} from './accounts.js';
import {launcher} from './launcher.js';
import {checkItem, checkThread, restrictThread, restrictTurn, startFlags, threadSchema} from './scribe-guard.js';
import {type Server, startServer} from './scribe-process.js';
import {readLastSettings} from './transcript/files.js';
import {findHome, findHomeOfRollout} from './transcript/paths.js';
import {openTranscript} from './transcript/read.js';
import {describeError, readHeader} from './transcript/records.js';

/** The settings by which a scribe reaches the same model as its source. An app server takes no `--profile`. */
const providerKeys = ['model_providers', 'openai_base_url', 'chatgpt_base_url', 'model_catalog_json'];

const profileEnding = '.config.toml';

/** A rollout names its provider and not its profile. If several profiles have that provider, none is guessed at. */
function findProfileOfProvider(home: string, provider: string): string | undefined {
	const tables = [`model_providers.${provider}]`, `model_providers."${provider}"]`];
	const files = listFolder(home).filter(name => name.endsWith(profileEnding));
	const [only, ...others] = files.filter(name => tables.some(table => readText(join(home, name))?.includes(table)));
	return others.length === 0 ? only?.slice(0, -profileEnding.length) : undefined;
}

const layersSchema = z.object({
	layers: z.array(z.object({name: z.object({type: z.string()}), config: z.record(z.string(), z.unknown())})),
});

/** Codex itself parses the profile, as the only settings of a scratch home. Nothing else is taken from it. */
async function readProfileProvider(launch: ScribeLaunch, home: string, profile: string): Promise<object> {
	const scratch = mkdtempSync(join(tmpdir(), 'forkline-profile-'));
	try {
		symlinkSync(join(home, `${profile}${profileEnding}`), join(scratch, 'config.toml'));
		const environment = {...launch.environment, CODEX_HOME: scratch};
		const server = await startServer({...launch, environment});
		const {layers} = await server.call('config/read', {includeLayers: true}, layersSchema).finally(server.end);
		const settings = Object.entries(layers.find(({name}) => name.type === 'user')?.config ?? {});
		return Object.fromEntries(settings.filter(([key]) => providerKeys.includes(key)));
	} finally {
		remove(scratch);
	}
}

const amount = z.catch(z.number(), 0);
const ofTurn = {turnId: z.string()};
const item = z.object({type: z.string(), text: z.catch(z.optional(z.string()), undefined)});

const tokensSchema = z.object({
	totalTokens: amount,
	inputTokens: amount,
	cachedInputTokens: amount,
	cacheWriteInputTokens: amount,
	outputTokens: amount,
});

const notification = <Method extends string, Shape extends z.core.$ZodShape>(method: Method, shape: Shape) =>
	z.object({method: z.literal(method), params: z.object(shape)});

const notificationSchema = z.discriminatedUnion('method', [
	notification('item/started', {...ofTurn, item}),
	notification('item/completed', {...ofTurn, item}),
	notification('item/agentMessage/delta', {...ofTurn, delta: z.string()}),
	notification('thread/tokenUsage/updated', {
		...ofTurn,
		tokenUsage: z.object({total: tokensSchema, last: tokensSchema}),
	}),
	notification('error', {...ofTurn, willRetry: z.literal(true), error: z.object({message: z.string()})}),
	notification('turn/completed', {
		turn: z.object({id: z.string(), status: z.string(), error: z.nullish(z.object({message: z.string()}))}),
	}),
]);

type Turn = {status: string; error?: {message: string} | null};

/** Throws if the turn failed. */
function readEnding({status, error}: Turn): 'whole' | 'cut-off' {
	if (status === 'completed' && !error) return 'whole';
	const cause = describeError(error?.message ?? `its turn was ${status}`);
	if (cause.includes('max_output_tokens')) return 'cut-off';
	if (/context[ _](window|length)/i.test(cause)) throw tooLongError();
	throw scribeError(cause);
}

/** Follows one turn of a scribe, by the app server's notifications. */
class TurnReader {
	private characters = 0;
	/** The conversation's running total, which Codex repeats when a request fails. */
	private counted: number | undefined;

	constructor(
		private readonly server: Server,
		private readonly request: Pick<ScribeRequest, 'onProgress' | 'onRetry' | 'onUsage'>,
		sourceTotal?: number,
	) {
		this.counted = sourceTotal;
	}

	async read(turnId: string): Promise<{replies: string[]; ending: 'whole' | 'cut-off'}> {
		const replies: string[] = [];
		for (;;) {
			const event = notificationSchema.safeParse(await this.server.readNotification()).data;
			if (!event) continue;
			const {method, params} = event;
			if (method === 'item/started') checkItem(params.item.type);
			if ((method === 'turn/completed' ? params.turn.id : params.turnId) !== turnId) continue;
			if (method === 'turn/completed') return {replies, ending: readEnding(params.turn)};
			if (method === 'error') this.request.onRetry(params.error.message);
			if (method === 'item/agentMessage/delta') this.countProgress(params.delta);
			if (method === 'thread/tokenUsage/updated') this.countUsage(params.tokenUsage);
			if (method === 'item/completed' && params.item.type === 'agentMessage') replies.push(params.item.text ?? '');
		}
	}

	private countProgress(delta: string): void {
		this.characters += delta.length;
		this.request.onProgress(this.characters);
	}

	private countUsage({total, last}: Record<'total' | 'last', z.infer<typeof tokensSchema>>): void {
		if (total.totalTokens === this.counted) return;
		this.counted = total.totalTokens;
		const {cachedInputTokens: cacheRead, cacheWriteInputTokens: cacheWrite, outputTokens: output} = last;
		this.request.onUsage({
			input: Math.max(0, last.inputTokens - cacheRead - cacheWrite),
			output,
			cacheRead,
			cacheWrite,
		});
	}
}

const names = z.pipe(
	z.nullish(z.record(z.string(), z.unknown())),
	z.transform(table => Object.keys(table ?? {})),
);

const configSchema = z.object({config: z.object({mcp_servers: names, model_providers: names})});
const turnSchema = z.object({turn: z.object({id: z.string()})});

const mostTurns = 3;
const goOnPrompt = 'Your reply was cut off. Go on from exactly where it stopped, and repeat nothing.';

/** A past conversation has no account, and is known only by where its rollout is. */
function prepareLaunch({source, transcript, cwd}: ScribeRequest): ScribeLaunch & {home: string} {
	const variables = requireEnvironment(source);
	const usualHome = findHome(describe(variables));
	const home = findHomeOfRollout(transcript) ?? usualHome;
	const environment = home === usualHome ? variables : {...variables, CODEX_HOME: home};
	return {program: findProgram(), args: startFlags, cwd, environment, home};
}

/** Returns the id of the fork. */
async function forkSafely(
	server: Server,
	launch: ScribeLaunch & {home: string},
	request: ScribeRequest,
	{model, effort, serviceTier}: {model?: string; effort?: string; serviceTier?: string},
) {
	const {cwd, home} = launch;
	const {config} = await server.call('config/read', {cwd}, configSchema);
	const modelProvider = readHeader(request.transcript)?.model_provider;
	const isKnown = !modelProvider || config.model_providers.includes(modelProvider);
	const profile = isKnown ? undefined : findProfileOfProvider(home, modelProvider);
	const provider = profile ? await readProfileProvider(launch, home, profile) : {};

	const settings = {...provider, ...(effort && {model_reasoning_effort: effort})};
	const blank = {cwd, model, modelProvider, serviceTier, ...restrictThread(config.mcp_servers, settings)};
	const thread = request.isBlank
		? await server.call('thread/start', blank, threadSchema)
		: await server.call('thread/fork', {...blank, threadId: request.conversation, excludeTurns: true}, threadSchema);
	await checkThread(server, thread);
	return thread.thread.id;
}

/** Codex compacts at 90% of a window, whatever its settings say. The window that it saves is 95% of the whole. */
function wouldCompact(transcript: string): boolean {
	const last = openTranscript(transcript).lastEvent(({kind}) => kind === 'usage');
	return last?.kind === 'usage' && last.window !== undefined && last.tokens >= (last.window * 90) / 95;
}

export async function open(request: ScribeRequest): Promise<OpenScribe> {
	if (!request.isBlank && wouldCompact(request.transcript)) throw tooLongError();
	await launcher.check();
	const launch = prepareLaunch(request);
	const {totalTokens, ...settings} = readLastSettings(request.transcript);
	const server = await startServer(launch);
	const close = async () => void (await server.end());
	const threadId = await forkSafely(server, launch, request, settings).catch(async error => {
		await close();
		throw error;
	});
	const reader = new TurnReader(server, request, request.isBlank ? 0 : totalTokens);

	async function takeTurn(text: string) {
		const input = [{type: 'text', text}];
		const {turn} = await server.call('turn/start', {threadId, input, ...restrictTurn}, turnSchema);
		return reader.read(turn.id);
	}

	/** Codex does not go on by itself with a reply that reached the output limit. */
	async function ask(prompt: string): Promise<Answer> {
		const answer: Answer = [];
		for (let turns = 0; turns < mostTurns; turns++) {
			const {replies, ending} = await takeTurn(turns === 0 ? prompt : goOnPrompt);
			const [first = '', ...others] = replies;
			answer.push([...(answer.pop() ?? []), first], ...others.map(reply => [reply]));
			if (ending === 'whole') return answer;
		}
		throw cutOffError();
	}

	return {ask, close};
}
