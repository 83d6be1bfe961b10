// A scribe is a fork that is never saved, in an app server of its own. Unlike `codex exec`, that says which settings are in force.
import * as z from 'zod/mini';
import type {Answer, OpenScribe, ScribeRequest} from '../scribe.js';
import {cutOffError, type ScribeLaunch, tooLongError} from '../scribe-process.js';
import {describe, findProgram, requireEnvironment} from './accounts.js';
import {launcher} from './launcher.js';
import {checkThread, restrictThread, restrictTurn, startFlags, threadSchema} from './scribe-guard.js';
import {type Server, startServer} from './scribe-process.js';
import {findProfileOfProvider, readProfileProvider} from './scribe-provider.js';
import {TurnReader} from './scribe-turn.js';
import {openTranscript} from './transcript.js';
import {readLastSettings} from './transcript-files.js';
import {readHeader} from './transcript-header.js';
import {findHome, findHomeOfRollout} from './transcript-paths.js';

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
