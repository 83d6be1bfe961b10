import type {Answer, OpenScribe, ScribeRequest} from '../scribe.js';
import {cutOffError, scribeError} from '../scribe-process.js';
import {requireEnvironment} from './accounts.js';
import {type EventOf, UsageMeter} from './scribe-events.js';
import {chooseScribeFlags} from './scribe-flags.js';
import {checkToolsAreGone, checkToolsAreRefused} from './scribe-guard.js';
import {type ScribeProcess, startScribeProcess} from './scribe-process.js';

/** Starts the scribe that is most like its source, of those that can be shown to do nothing but read. */
async function startSafeScribe(request: ScribeRequest): Promise<ScribeProcess> {
	const {likeSource, restricted} = chooseScribeFlags(request);
	const environment = requireEnvironment(request.source);
	const start = (flags: string[]) => startScribeProcess(flags, request.cwd, environment);
	const withSourcesTools = start(likeSource);
	if (await checkToolsAreRefused(withSourcesTools)) return withSourcesTools;
	await withSourcesTools.end();

	const withoutServers = start([...restricted, '--strict-mcp-config']);
	// Any answer shows that it has started, even that the question is unknown.
	await withoutServers.inquire('get_settings');
	if (withoutServers.isListening()) return withoutServers;
	const refusal = await withoutServers.end();
	// Claude Code rejects this flag where an organisation has a managed-mcp.json.
	if (!refusal.includes('--strict-mcp-config')) throw scribeError(refusal);

	const withServers = start(restricted);
	if (await checkToolsAreGone(withServers)) return withServers;
	throw scribeError((await withServers.end()) || "your organisation's policy leaves it tools that do more than read");
}

/** A reply that reached the output limit goes on in the next one. A tool call ends it. */
function addToAnswer(answer: Answer, {message, error}: EventOf<'assistant'>): void {
	if (error) return;
	for (const {type, text} of message.content) {
		if (type === 'tool_use') answer.push([]);
		if (type === 'text' && text) answer.at(-1)?.push(text);
	}
}

function checkResult({is_error: isError, result, errors, stop_reason: stopReason}: EventOf<'result'>): void {
	if (isError) throw scribeError(result || errors?.join('; ') || '');
	if (stopReason === 'max_tokens') throw cutOffError();
}

export async function open(request: ScribeRequest): Promise<OpenScribe> {
	const scribe = await startSafeScribe(request);
	const meter = new UsageMeter(request.onUsage);
	let characters = 0;

	async function ask(prompt: string): Promise<Answer> {
		const answer: Answer = [[]];
		scribe.say(prompt);
		for await (const event of scribe.readEvents()) {
			meter.read(event);
			if (event.type === 'assistant') addToAnswer(answer, event);
			if (event.type === 'stream_event' && event.event.type === 'content_block_delta') {
				characters += event.event.delta.text.length;
				request.onProgress(characters);
			}
			if (event.type === 'result') {
				checkResult(event);
				return answer;
			}
		}
		throw scribeError(await scribe.end());
	}

	return {ask, close: async () => void (await scribe.end())};
}
