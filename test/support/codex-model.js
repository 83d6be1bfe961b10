import {EventEmitter} from 'node:events';
import {createServer} from 'node:http';
import {json} from 'node:stream/consumers';

const textOfContent = content =>
	typeof content === 'string' ? content : (content ?? []).map(part => part.text ?? '').join('\n');

const textOf = items =>
	items.map(item => textOfContent(item.content ?? item.output ?? item.arguments ?? item.input)).join('\n');

const isModels = ({role, type}) => role === 'assistant' || type === 'function_call' || type === 'custom_tool_call';

/** The same fields as a request of model.js has. */
function describe(body, headers) {
	const fresh = body.input.slice(body.input.findLastIndex(isModels) + 1);
	// A result whose turn was interrupted is followed by a new prompt, which is what the model answers.
	const afterPrompt = fresh.slice(fresh.findLastIndex(({role}) => role === 'user') + 1);
	const results = afterPrompt.filter(({type}) => type?.endsWith('_output'));
	return {
		body,
		model: body.model,
		effort: body.reasoning?.effort,
		credentials: headers.authorization ? [headers.authorization.replace('Bearer ', '')] : [],
		tools: (body.tools ?? []).map(tool => tool.name ?? tool.type),
		session: headers['thread-id'] ?? body.prompt_cache_key,
		all: textOf(body.input),
		last: textOf(fresh),
		result: results.length > 0 ? textOf(results) : undefined,
	};
}

/** A call whose input is text is that of a free-form tool, such as apply_patch. */
function listItems({text, tool, namespace, input = {}}, serial) {
	const words = {type: 'message', id: `msg_${serial}`, role: 'assistant', content: [{type: 'output_text', text}]};
	const given =
		typeof input === 'string'
			? {type: 'custom_tool_call', input}
			: {type: 'function_call', arguments: JSON.stringify(input)};
	const call = {...given, call_id: `call_${serial}`, name: tool, namespace};
	if (!tool) return [words];
	return text ? [words, call] : [call];
}

function stream(response, reply, serial) {
	const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({type, ...data})}\n\n`);
	const id = `resp_${serial}`;
	const tokens = reply.tokens ?? 100;
	const usage = {input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10, ...reply.usage};
	response.writeHead(200, {'content-type': 'text/event-stream'});
	send('response.created', {response: {id}});
	for (const item of reply.items ?? listItems(reply, serial)) send('response.output_item.done', {item});
	if (reply.stop) send('response.incomplete', {response: {id, incomplete_details: {reason: reply.stop}}});
	else send('response.completed', {response: {id, usage}});
	response.end();
}

export const shellCall = (cmd, more) => ({tool: 'exec_command', input: {cmd, ...more}});

/** A command that asks to run outside the sandbox, for which Codex shows a dialog. */
export const escalatedCall = cmd =>
	shellCall(cmd, {sandbox_permissions: 'require_escalated', justification: 'It must run outside the sandbox.'});

export const patchCall = (path, line) => ({
	tool: 'apply_patch',
	input: `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\n`,
});

export const usageLimit = {status: 429, type: 'usage_limit_reached', error: 'The usage limit has been reached'};

/**
 * A scripted model: a loopback server that speaks the Responses API to real Codex. It is used as model.js is.
 * A rule returns {text}, {tool, input}, raw {items} or {status, error, type}, or nothing to let older rules answer.
 * A reply may have a `stop` reason such as max_output_tokens, `tokens`, and more `usage`.
 */
export async function startCodexModel() {
	const rules = [];
	const requests = [];
	const events = new EventEmitter().setMaxListeners(0);
	let serial = 0;

	async function answer(request) {
		for (const rule of rules.toReversed()) {
			const reply = await rule(request);
			if (reply) return reply;
		}
		return {text: 'Done.'};
	}

	const server = createServer(async (incoming, response) => {
		const body = await json(incoming).catch(() => undefined);
		if (!Array.isArray(body?.input)) return response.writeHead(404).end('{}');
		// Requests for an answer in a schema are Codex's own, such as for a title.
		if (body.text?.format) return stream(response, {text: '{"title":"Untitled"}'}, ++serial);
		const request = describe(body, incoming.headers);
		requests.push(request);
		events.emit('request');
		const reply = await answer(request);
		if (!reply.status) return stream(response, reply, ++serial);
		response.writeHead(reply.status, {'content-type': 'application/json'});
		response.end(JSON.stringify({error: {type: reply.type ?? 'invalid_request_error', message: reply.error}}));
	});
	await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));

	return {
		url: `http://127.0.0.1:${server.address().port}`,
		requests,
		rule: rule => rules.push(rule),
		/** Answers a prompt that holds `text` with each reply in turn, one per tool result. */
		on(text, ...replies) {
			const left = new Map();
			rules.push(request => {
				if (request.result === undefined) left.set(request.session, request.last.includes(text) ? [...replies] : []);
				const reply = left.get(request.session)?.shift();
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
			while (!requests.some(test)) await new Promise(resolve => events.once('request', resolve));
			return requests.find(test);
		},
		close() {
			server.closeAllConnections();
			server.close();
		},
	};
}
