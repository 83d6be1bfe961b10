import {randomUUID} from 'node:crypto';
import {appendFileSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ForklineError} from '../../errors.js';
import type {Environment} from '../../system/environment.js';
import {copyWhole, writeWhole} from '../../system/files.js';
import {readLiveEnvironment} from '../accounts.js';
import {findProgram} from '../command-line.js';
import type {Command} from '../launcher.js';
import type {Answer, OpenScribe, ScribeRequest} from '../scribe.js';
import {cutOffError, scribeError, tooLongError} from '../scribe-process.js';
import {isOlder, readVersion} from '../version.js';
import {requireEnvironment} from './accounts.js';
import {requirement} from './launcher.js';
import {prepareScribeHome} from './scribe-guard.js';
import {followResponses, runTurn} from './scribe-process.js';
import {readSystemSettings} from './settings.js';
import {unwrapApiError} from './transcript/prompts.js';
import {openTranscript} from './transcript/read.js';
import {isWholeJson} from './transcript/records.js';
import {withoutNesting} from './variables.js';

/** The release against which the tests show that the scribe can only read. */
const oldestSafe = '0.72.0';

const unsafeError = (cause: string) =>
	new ForklineError(
		'scribe-failed',
		`the scribe was not started, since it might do more than read: ${cause}`,
		'use `--no-model`',
	);

/** An organisation's settings outrank the scribe's own. */
async function checkOnlyReads(program: string, environment: Environment): Promise<void> {
	const version = await readVersion(program, requirement);
	if (!version.ok) throw unsafeError(`Gemini gave no version (${version.reason})`);
	if (isOlder(version.value, oldestSafe)) throw unsafeError(`Gemini ${version.value} is older than ${oldestSafe}`);
	const {overrides, defaults} = readSystemSettings(environment);
	if (overrides.tools?.core || overrides.tools?.discoveryCommand || defaults.tools?.discoveryCommand) {
		throw unsafeError("your organisation's Gemini settings choose its tools");
	}
}

function copyConversation({transcript, isBlank}: ScribeRequest, copy: string): void {
	if (isBlank) writeWhole(copy, JSON.stringify({sessionId: randomUUID(), projectHash: 'scribe'}));
	else if (isWholeJson(transcript)) writeWhole(copy, JSON.stringify(JSON.parse(readFileSync(transcript, 'utf8'))));
	else copyWhole(transcript, copy);
}

/** The copy may end in half a line, so each message starts a new one. */
function addMessage(copy: string, type: 'user' | 'gemini', text: string): void {
	const message = {id: randomUUID(), timestamp: new Date().toISOString(), type, content: [{text}]};
	appendFileSync(copy, `\n${JSON.stringify(message)}\n`);
}

/** The model that last answered has the conversation in its cache. */
function listModelFlags({transcript, args}: ScribeRequest): readonly string[] {
	const last = openTranscript(transcript).lastEvent(({kind}) => kind === 'usage');
	return last?.kind === 'usage' && last.model ? [`--model=${last.model}`] : args;
}

async function takeTurn(command: Command, responsesFile: string, request: ScribeRequest): Promise<Answer> {
	const takeResponses = followResponses(responsesFile);
	const replies = [''];
	const ending: {finishReason?: string; complaint?: string; status?: string} = {};

	function countResponses(): void {
		for (const {usage, finishReason} of takeResponses()) {
			if (usage) request.onUsage(usage);
			ending.finishReason = finishReason;
		}
	}

	const failure = await runTurn(command, request, event => {
		if (event.type === 'message') replies.push(`${replies.pop()}${event.content}`);
		if (event.type === 'tool_use') replies.push('');
		if (event.type === 'error') ending.complaint = event.message;
		if (event.type === 'result') ending.status = event.status;
		if (event.type === 'result' && event.error) ending.complaint = event.error.message;
		request.onProgress(replies.join('').length);
		countResponses();
	});
	countResponses();
	const {finishReason, complaint, status} = ending;
	if (/window will overflow|input token count.*exceeds/is.test(complaint ?? failure ?? '')) throw tooLongError();
	if (failure || complaint || status !== 'success') throw scribeError(unwrapApiError(complaint ?? failure ?? ''));
	if (finishReason === 'MAX_TOKENS') throw cutOffError();
	if (finishReason !== 'STOP') throw scribeError(`its answer was cut off (${finishReason ?? 'for no given reason'})`);
	return replies.map(reply => (reply ? [reply] : []));
}

/** A process does not show the keys that it took from a `.env` file. */
function pickAccount({source}: ScribeRequest, environment: Environment): Environment {
	const {variables = {}, secrets = {}} = source.account ?? {};
	return Object.fromEntries(Object.entries(environment).filter(([name]) => name in secrets || name in variables));
}

export async function open(request: ScribeRequest): Promise<OpenScribe> {
	const program = findProgram('gemini');
	const live = readLiveEnvironment(request.source.run);
	const account = requireEnvironment(request.source);
	const sourceEnvironment = live ? withoutNesting({...pickAccount(request, account), ...live}) : account;
	await checkOnlyReads(program, sourceEnvironment);
	const copy = join(request.folder, 'conversation.jsonl');
	const responses = join(request.folder, 'responses.jsonl');

	function prepare(): Command {
		copyConversation(request, copy);
		const args = [
			...listModelFlags(request),
			...['--approval-mode=default', '--extensions=none', '--allowed-mcp-server-names=none'],
			...[`--session-file=${copy}`, `--record-responses=${responses}`, '--output-format=stream-json'],
			'--prompt=Do as my last message says.',
		];
		return {program, args, environment: prepareScribeHome(request, sourceEnvironment)};
	}

	let command: Command | undefined;
	async function ask(prompt: string): Promise<Answer> {
		command ??= prepare();
		// In a prompt, Gemini would take the user's `@words` for files to open. In a saved message they stay text.
		addMessage(copy, 'user', prompt);
		const answer = await takeTurn(command, responses, request);
		addMessage(copy, 'gemini', answer.flat().join('\n') || '(no answer)');
		return answer;
	}

	return {ask, close: async () => {}};
}
