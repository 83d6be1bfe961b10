import {createServer} from 'node:http';
import {text} from 'node:stream/consumers';
import {onTestFinished} from 'vitest';

const writeEvent = data => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;

function splitCall(stream) {
	const events = [...stream.matchAll(/^data: (.*)$/gm)].map(match => JSON.parse(match[1]));
	const [opening, start, delta, stop, ...closing] = events;
	const inputs = JSON.parse(delta?.delta.partial_json ?? '{}').each;
	if (!inputs) return stream;
	const calls = inputs.flatMap((input, index) => [
		{...start, index, content_block: {...start.content_block, id: `${start.content_block.id}_${index}`}},
		{...delta, index, delta: {...delta.delta, partial_json: JSON.stringify(input)}},
		{...stop, index},
	]);
	return [opening, ...calls, ...closing].map(writeEvent).join('');
}

/** Stands before the scripted model, and turns a call whose input is `{each: [...]}` into one call for each. */
export async function allowParallelCalls(app) {
	const server = createServer(async (request, response) => {
		const reply = await fetch(app.model.url + request.url, {method: 'POST', body: await text(request)});
		response.writeHead(reply.status, {'content-type': 'text/event-stream'}).end(splitCall(await reply.text()));
	});
	await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
	app.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}`;
	onTestFinished(() => {
		server.closeAllConnections();
		server.close();
	});
}
