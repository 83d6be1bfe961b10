import {randomUUID} from 'node:crypto';
import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {copyWhole, parseJson, readRange, tryStat} from '../../system/files.js';
import {withKeychainAdvice} from '../../system/keychain.js';
import type {Answer, OpenScribe, ScribeRequest} from '../scribe.js';
import {cutOffError, scribeError, tooLongError} from '../scribe-process.js';
import {requireEnvironment} from './accounts.js';
import {checkPayer, readConsent} from './scribe-consent.js';
import {flagsLikeSource, type Plan, readSourceFlags, restrictedFlags} from './scribe-flags.js';
import {checkReadsAreAsLimited, checkToolsAreGone, checkToolsAreRefused} from './scribe-guard.js';
import {type EventOf, type ScribeEvent, type ScribeProcess, startScribeProcess, UsageMeter} from './scribe-process.js';
import {findStandingEnd} from './transcript/rewinds.js';

const text = z.optional(z.string());
const blockSchema = z.object({type: z.string(), id: text, tool_use_id: text});

const messageSchema = z.looseObject({
	type: z.enum(['user', 'assistant']),
	uuid: z.string(),
	isSidechain: z.optional(z.literal(false)),
	message: z.object({id: text, content: z.catch(z.array(blockSchema), [])}),
});

const endLength = 4 * 1024 * 1024;

/** The calls of the last reply that have no result yet, each with its record. */
function listOpenCalls(transcript: string) {
	const size = tryStat(transcript)?.size ?? 0;
	const lines = readRange(transcript, Math.max(0, size - endLength), size)
		.toString()
		.split('\n');
	const records = lines.flatMap(line => parseJson(line, messageSchema) ?? []);
	const lastReply = records.findLast(({type}) => type === 'assistant')?.message.id;
	const answered = records.flatMap(({message}) => message.content.map(block => block.tool_use_id));
	return records
		.filter(({type, message}) => type === 'assistant' && message.id === lastReply)
		.flatMap(record => record.message.content.map(block => ({record, ...block})))
		.filter(({type, id}) => type === 'tool_use' && !answered.includes(id));
}

const stillRunning = '[No result yet: this call is still running in the source session, or waits there for the user.]';

/** Claude Code would call an open call interrupted. So the scribe of a live source resumes a copy that says otherwise. */
function pickTranscript({conversation, transcript, pid, folder}: ScribeRequest): string {
	if (pid === undefined || listOpenCalls(transcript).length === 0) return conversation;
	const copy = join(folder, `${conversation}.jsonl`);
	copyWhole(transcript, copy);
	for (const {record, id} of listOpenCalls(copy)) {
		const result = {
			parentUuid: record.uuid,
			isSidechain: false,
			type: 'user',
			message: {role: 'user', content: [{type: 'tool_result', tool_use_id: id, content: stillRunning}]},
			uuid: randomUUID(),
			timestamp: new Date().toISOString(),
			sourceToolAssistantUUID: record.uuid,
			sessionId: conversation,
			cwd: record.cwd,
		};
		// The copy may end in half a line.
		appendFileSync(copy, `\n${JSON.stringify(result)}\n`);
	}
	return copy;
}

/** The flags that give a scribe the conversation as it stands. */
function listConversationFlags(request: ScribeRequest): string[] {
	if (request.isBlank) return [];
	const end = findStandingEnd(request.transcript);
	return ['--resume', pickTranscript(request), '--fork-session', ...(end ? ['--resume-session-at', end] : [])];
}

async function start({request, environment, consent}: Plan, flags: string[]): Promise<ScribeProcess> {
	const kept = Object.entries(environment).filter(([name]) => !(name in consent.signIn.env));
	const scribe = startScribeProcess(flags, request.cwd, Object.fromEntries(kept));
	// Unless its host says that it can show this dialog, Claude Code bills usage credits without asking.
	const started = await scribe.inquire('initialize', {supportedDialogKinds: ['fable_overage_consent_prompt']});
	try {
		checkPayer(started, consent, request.source.name);
	} catch (error) {
		await scribe.end();
		throw error;
	}
	return scribe;
}

/** Starts the scribe that is most like its source, of those that can be shown to do nothing but read. */
async function startSafeScribe(plan: Plan): Promise<ScribeProcess> {
	const withSourcesTools = await start(plan, flagsLikeSource(plan));
	if (plan.mayRead && withSourcesTools.isListening() && !(await checkReadsAreAsLimited(withSourcesTools))) {
		await withSourcesTools.end();
		return startSafeScribe({...plan, mayRead: false});
	}
	const mayRead = plan.mayRead && withSourcesTools.isListening();
	if (await checkToolsAreRefused(withSourcesTools)) return withSourcesTools;
	await withSourcesTools.end();

	const restricted = restrictedFlags({...plan, mayRead});
	const withoutServers = await start(plan, [...restricted, '--strict-mcp-config']);
	if (withoutServers.isListening()) return withoutServers;
	const refusal = await withoutServers.end();
	// Claude Code rejects this flag where an organisation has a managed-mcp.json.
	if (!refusal.includes('--strict-mcp-config')) throw scribeError(refusal);

	const withServers = await start(plan, restricted);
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
	if (isError && /^Prompt is too long|context (window )?limit/i.test(result ?? '')) throw tooLongError();
	if (isError) throw scribeError(withKeychainAdvice(result || errors?.join('; ') || ''));
	if (stopReason === 'max_tokens') throw cutOffError();
}

const creditsError = () =>
	new ForklineError(
		'scribe-failed',
		'the writing was stopped, since its model would bill usage credits, which you have not agreed to',
		'agree to that in the session, or choose another model there with /model',
	);

function describeRetry(event: Extract<ScribeEvent, {subtype: 'api_retry'}>): string {
	const cause = event.error_status ? `${event.error_status} ${event.error?.replaceAll('_', ' ')}` : 'no connection';
	return `${cause}, try ${event.attempt} of ${event.max_retries}`;
}

function makePlan(request: ScribeRequest): Plan {
	const flags = readSourceFlags(request);
	const environment = requireEnvironment(request.source);
	const consent = readConsent(request, flags, environment);
	// Settings that are left out may hold the rules that limit what the source reads.
	const mayRead = consent.sources === undefined;
	const conversationFlags = listConversationFlags(request);
	return {request, flags, environment, consent, conversationFlags, mayRead, isTight: false};
}

export async function open(request: ScribeRequest): Promise<OpenScribe> {
	const plan = makePlan(request);
	let scribe = await startSafeScribe(plan);
	const meter = new UsageMeter(request.onUsage);
	let characters = 0;
	let turns = 0;

	function report(event: ScribeEvent): void {
		meter.read(event);
		if (event.type === 'system' && event.subtype === 'api_retry') request.onRetry(describeRetry(event));
		if (event.type !== 'stream_event') return;
		if (event.event.type === 'content_block_delta') characters += event.event.delta.text.length;
		request.onProgress(characters);
	}

	async function takeTurn(prompt: string) {
		const answer: Answer = [[]];
		scribe.say(prompt);
		for await (const event of scribe.readEvents()) {
			report(event);
			if (event.type === 'control_request') throw creditsError();
			if (event.type === 'assistant') addToAnswer(answer, event);
			if (event.type === 'result') return {answer, result: event};
		}
		throw scribeError(await scribe.end());
	}

	async function ask(prompt: string): Promise<Answer> {
		const {answer, result} = await takeTurn(prompt);
		// Claude Code sends no request that leaves less than a whole reply's room in the window.
		if (turns++ === 0 && result.terminal_reason === 'blocking_limit') {
			await scribe.end();
			scribe = await startSafeScribe({...plan, isTight: true});
			return ask(prompt);
		}
		checkResult(result);
		return answer;
	}

	return {ask, close: async () => void (await scribe.end())};
}
