import {EventEmitter} from 'node:events';
import {createServer} from 'node:http';
import {json} from 'node:stream/consumers';
import {forklineTool, scribeMark} from './script.js';

const blocksOf = message =>
	typeof message.content === 'string' ? [{type: 'text', text: message.content}] : message.content;

const textOfBlock = block => {
	if (block.type === 'tool_result')
		return blocksOf({content: block.content ?? ''})
			.map(textOfBlock)
			.join('\n');
	return block.type === 'tool_use' ? JSON.stringify(block.input) : (block.text ?? '');
};

const textOf = messages => messages.flatMap(blocksOf).map(textOfBlock).join('\n');

/** What a script needs to know of one request: the whole conversation, and what is new since the last reply. */
function describe(body, headers) {
	const fresh = body.messages.slice(body.messages.findLastIndex(message => message.role === 'assistant') + 1);
	const blocks = fresh.flatMap(blocksOf);
	// A result whose turn was interrupted is followed by a new prompt, which is what the model answers.
	const interruption = blocks.findLastIndex(({text}) => text?.startsWith('[Request interrupted by user]'));
	const results = blocks.slice(interruption + 1).filter(block => block.type === 'tool_result');
	return {
		body,
		model: body.model,
		effort: body.output_config?.effort,
		/** What pays for it. */
		credentials: [headers.authorization?.replace('Bearer ', ''), headers['x-api-key']].filter(Boolean),
		tools: (body.tools ?? []).map(tool => tool.name),
		session: /"session_id":"([^"]+)"/.exec(body.metadata?.user_id ?? '')?.[1],
		all: textOf(body.messages),
		last: textOf(fresh),
		result: results.length > 0 ? results.map(textOfBlock).join('\n') : undefined,
	};
}

/**
 * Claude Code may begin a turn before Forkline's MCP server has connected, and a script is quicker than any model.
 * This is the call to make again, if the last one came too early.
 */
function findEarlyCall({body, result}) {
	if (!result?.includes(`No such tool available: ${forklineTool('').tool}`)) return undefined;
	const {name, input} = blocksOf(body.messages.findLast(({role}) => role === 'assistant')).at(-1);
	return {tool: name, input};
}

/** Each block of a reply, as its start and its content. */
function listBlocks({text, tool, input = {}}, serial) {
	const words = [
		{type: 'text', text: ''},
		{type: 'text_delta', text},
	];
	const call = [
		{type: 'tool_use', id: `toolu_${serial}`, name: tool, input: {}},
		{type: 'input_json_delta', partial_json: JSON.stringify(input)},
	];
	if (!tool) return [words];
	return text ? [words, call] : [call];
}

function stream(response, body, reply, serial) {
	const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({type, ...data})}\n\n`);
	const usage = {input_tokens: reply.tokens ?? 100, output_tokens: 10, ...reply.usage};
	response.writeHead(200, {'content-type': 'text/event-stream'});
	send('message_start', {
		message: {id: `msg_${serial}`, type: 'message', role: 'assistant', model: body.model, content: [], usage},
	});
	for (const [index, [block, delta]] of listBlocks(reply, serial).entries()) {
		send('content_block_start', {index, content_block: block});
		send('content_block_delta', {index, delta});
		send('content_block_stop', {index});
	}
	send('message_delta', {delta: {stop_reason: reply.stop ?? (reply.tool ? 'tool_use' : 'end_turn')}, usage});
	send('message_stop', {});
	response.end();
}

/**
 * A scripted model: a loopback server that speaks the Messages API to real Claude Code.
 * A rule returns {text}, {tool, input} or {status, error}, or nothing to let older rules answer.
 * A reply may have both text and a tool, a `stop` reason such as max_tokens, and more `usage`.
 * An error with `retry` is one after which Claude Code tries again. As a proxy, the server refuses every tunnel.
 */
export async function startModel() {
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
		if (!body?.messages || incoming.url.includes('count_tokens')) return response.writeHead(404).end('{}');
		const request = describe(body, incoming.headers);
		// Requests with no tools are Claude Code's own, such as for a title, or those of a scribe that may not read.
		if (request.tools.length === 0 && !request.last.includes(scribeMark))
			return stream(response, body, {text: 'Untitled'}, ++serial);
		// A scribe is never given those tools.
		const early = !request.all.includes(scribeMark) && findEarlyCall(request);
		if (early) return stream(response, body, early, ++serial);
		requests.push(request);
		events.emit('request');
		const reply = await answer(request);
		if (!reply.status) return stream(response, body, reply, ++serial);
		response.writeHead(reply.status, {
			'content-type': 'application/json',
			'x-should-retry': `${!!reply.retry}`,
			...reply.headers,
		});
		response.end(JSON.stringify({type: 'error', error: {type: 'invalid_request_error', message: reply.error}}));
	});
	await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));

	const model = {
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
	return model;
}
