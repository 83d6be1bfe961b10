import {EventEmitter, once} from 'node:events';
import {existsSync, readdirSync, symlinkSync} from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {json} from 'node:stream/consumers';
import {onTestFinished} from 'vitest';
import {eventually} from './eventually.js';
import {fetchGemini} from './outside-package.js';
import {firstLineMark, pathInFirstLine, sampleDocument, scribeMark} from './script.js';

/** What Gemini's screen shows when it takes a prompt. */
export const geminiPrompt = 'Type your message';

/** The column at which the text of Gemini's input begins. */
const inputColumn = 3;

/**
 * Submits a line at Gemini's prompt, once the last turn and its hooks are over: until then, a command is refused.
 * Moving the cursor proves that the screen is not behind. It also ends the two states in which Enter does not submit:
 * right after text it is a line break, and during a suggestion it takes that.
 */
export async function sayToGemini(terminal, line) {
	const cursorReaches = offset =>
		eventually(async () => Number(await terminal.format('#{cursor_x}')) === inputColumn + offset, terminal.text);
	await terminal.press('C-u');
	await terminal.sees(geminiPrompt);
	await terminal.type(line);
	await cursorReaches(line.length);
	await terminal.press('Home');
	await cursorReaches(0);
	await eventually(async () => {
		const screen = await terminal.text();
		return screen.includes(`> ${line}`) && !/^ [⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] /m.test(screen);
	}, terminal.text);
	await terminal.press('End');
	await cursorReaches(line.length);
	await terminal.press('Enter');
}

export const shell = command => ({tool: 'run_shell_command', input: {command}});

/** The API's answer once a day's quota is used up. Gemini does not try again after it. */
export const quotaExhausted = {
	status: 429,
	error: 'You exceeded your current quota, please check your plan and billing details.',
	details: [
		{
			'@type': 'type.googleapis.com/google.rpc.QuotaFailure',
			violations: [{quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier'}],
		},
	],
};

function textOfPart({text, functionCall, functionResponse}) {
	if (functionResponse) return Object.values(functionResponse.response).join('\n');
	return functionCall ? JSON.stringify(functionCall.args) : (text ?? '');
}

/** What a script needs to know of one request: the whole conversation, and what is new since the last reply. */
function describe(body, model) {
	const {contents} = body;
	const fresh = contents.slice(contents.findLastIndex(({role}) => role === 'model') + 1).flatMap(({parts}) => parts);
	// Results whose turn was cancelled are followed by a new prompt, which is what the model answers.
	const results = fresh.at(-1)?.functionResponse ? fresh.filter(part => part.functionResponse) : [];
	return {
		body,
		model,
		tools: (body.tools ?? []).flatMap(tool => tool.functionDeclarations ?? []).map(({name}) => name),
		all: contents.flatMap(({parts}) => parts.map(textOfPart)).join('\n'),
		last: fresh.map(textOfPart).join('\n'),
		result: results.length > 0 ? results.map(textOfPart).join('\n') : undefined,
	};
}

function encodeReply({
	text,
	tool,
	input = {},
	calls = tool ? [{tool, input}] : [],
	stop = 'STOP',
	tokens = 100,
	usage,
}) {
	const parts = calls.map(call => ({functionCall: {name: call.tool, args: call.input ?? {}}}));
	if (text !== undefined) parts.unshift({text});
	return JSON.stringify({
		candidates: [{content: {role: 'model', parts}, finishReason: stop}],
		usageMetadata: {promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10, ...usage},
	});
}

/** Gemini's own questions, such as which model to route to, are not streamed. */
function answerAside({body, all}) {
	if (all.includes('state_snapshot')) return {text: '<state_snapshot>The cart is being built.</state_snapshot>'};
	const wantsJson = body.generationConfig?.responseMimeType === 'application/json';
	return {text: wantsJson ? '{"complexity_reasoning": "Simple.", "complexity_score": 1}' : 'Untitled'};
}

/**
 * A scripted model: a loopback server that speaks the Gemini API. It is used like that of model.js.
 * A rule returns {text}, {tool, input}, {calls: [{tool, input}]} or {status, error}, or nothing to let older rules answer.
 * A reply may also have a `stop` reason such as MAX_TOKENS, a count of `tokens`, and more `usage`.
 */
async function startGeminiModel() {
	const rules = [];
	const requests = [];
	const events = new EventEmitter().setMaxListeners(0);

	async function answer(request) {
		for (const rule of rules.toReversed()) {
			const reply = await rule(request);
			if (reply) return reply;
		}
		return {text: 'Done.'};
	}

	const server = createServer(async (incoming, response) => {
		const [, name, method] = /models\/([^:]+):(\w+)/.exec(incoming.url) ?? [];
		const body = await json(incoming).catch(() => undefined);
		const send = (status, type, text) => response.writeHead(status, {'content-type': type}).end(text);
		if (!name || !body?.contents) return send(404, 'application/json', '{}');
		if (method === 'countTokens') return send(200, 'application/json', '{"totalTokens": 100}');
		const request = {...describe(body, name), credentials: [incoming.headers['x-goog-api-key']]};
		if (method === 'generateContent') return send(200, 'application/json', encodeReply(answerAside(request)));
		requests.push(request);
		events.emit('request');
		const reply = await answer(request);
		if (!reply.status) return send(200, 'text/event-stream', `data: ${encodeReply(reply)}\n\n`);
		const error = {code: reply.status, message: reply.error, details: reply.details};
		send(reply.status, 'application/json', JSON.stringify({error}));
	}).listen(0, '127.0.0.1');
	await once(server, 'listening');
	onTestFinished(() => server.close().closeAllConnections());

	return {
		url: `http://127.0.0.1:${server.address().port}`,
		requests,
		rule: rule => rules.push(rule),
		/** Answers a prompt that holds `text` with each reply in turn, one per round of tool results. */
		on(text, ...replies) {
			let left = [];
			rules.push(request => {
				if (request.result === undefined) left = request.last.includes(text) ? [...replies] : [];
				const reply = left.shift();
				return typeof reply === 'function' ? reply(request) : reply;
			});
		},
		/** Keeps the turn that holds `text` running until the returned function is called. */
		hold(text) {
			let release;
			const released = new Promise(resolve => {
				release = resolve;
			});
			rules.push(request => (request.last.includes(text) ? released : undefined));
			return release;
		},
		/** Resolves with the first request that matches, past or future. */
		async received(match) {
			const test = typeof match === 'string' ? request => request.last.includes(match) : match;
			while (!requests.some(test)) await once(events, 'request');
			return requests.find(test);
		},
	};
}

/**
 * Adds the real Gemini to a world, with a scripted model of its own. Folder trust is on, as it is for users.
 * `trusted` says whether the project is trusted already, and `extension` whether `forkline setup --gemini` has run.
 */
export async function addGemini(world, {trusted = true, extension = true, settings = {}} = {}) {
	const folder = await fetchGemini();
	const model = await startGeminiModel();
	const home = join(world.env.HOME, '.gemini');
	symlinkSync(join(folder, 'bundle/gemini.js'), join(world.root, 'bin', 'gemini'));
	Object.assign(world.env, {
		GEMINI_API_KEY: 'dummy',
		GOOGLE_GEMINI_BASE_URL: model.url,
		GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(world.root, 'gemini-system', 'settings.json'),
		// The model's server is the proxy too, and refuses whatever is meant for another host.
		HTTPS_PROXY: model.url,
		NO_PROXY: '127.0.0.1',
	});
	const configure = more =>
		world.write(
			join(home, 'settings.json'),
			JSON.stringify({
				...more,
				security: {auth: {selectedType: 'gemini-api-key'}, ...more.security},
				general: {enableAutoUpdate: false, enableAutoUpdateNotification: false, ...more.general},
				privacy: {usageStatisticsEnabled: false},
				// On a busy machine, Gemini's own pseudo-terminal can lose the output of a quick command.
				tools: {shell: {enableInteractiveShell: false}, ...more.tools},
			}),
		);
	configure(settings);
	if (trusted) world.write(join(home, 'trustedFolders.json'), JSON.stringify({[world.project]: 'TRUST_FOLDER'}));
	if (extension) await world.json('setup', '--gemini');

	model.on(scribeMark, {text: sampleDocument});
	// Gemini's tool refuses a file that git ignores, and a model then turns to the shell.
	const haveRead = {text: 'I have read the handoff.'};
	model.on(
		firstLineMark,
		request => ({tool: 'read_file', input: {file_path: pathInFirstLine(request.last)}}),
		({result, all}) => (result.includes('is ignored by') ? shell(`cat '${pathInFirstLine(all)}'`) : haveRead),
		haveRead,
	);

	/** Every conversation that Gemini has saved. */
	function transcripts() {
		const saved = join(home, 'tmp');
		const names = existsSync(saved) ? readdirSync(saved, {recursive: true}) : [];
		return names.filter(name => /chats\/.*\.jsonl?$/.test(name)).map(name => join(saved, name));
	}

	return {model, home, configure, transcripts};
}
