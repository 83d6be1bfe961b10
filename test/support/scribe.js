import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {expect} from 'vitest';
import {forklineTool, sampleDocument, scribeMark} from './script.js';

/** An MCP server whose tool `mcp__notes__save` leaves the file `saved` in the project. */
export const notesServer = app => ({
	mcpServers: {
		notes: {
			command: process.execPath,
			args: [fileURLToPath(new URL('notes-server.js', import.meta.url)), join(app.project, 'saved')],
			alwaysLoad: true,
		},
	},
});

export const broadRules = ['Bash', 'Write', 'Edit', 'WebFetch', 'Agent', 'Skill', 'Monitor', 'mcp__notes'];

const asBlocks = content => (typeof content === 'string' ? [{type: 'text', text: content}] : content);

/** What the prompt cache goes by. Deferred tools, the billing block and the cache's own marks are no part of it. */
function cachedPart({body}, messageCount) {
	const part = {
		model: body.model,
		tools: body.tools.filter(tool => !tool.defer_loading),
		system: body.system.filter(({text}) => !text.startsWith('x-anthropic-billing-header')),
		messages: body.messages.slice(0, messageCount).map(message => ({...message, content: asBlocks(message.content)})),
	};
	return JSON.parse(JSON.stringify(part, (key, value) => (key === 'cache_control' ? undefined : value)));
}

/** Forks a session, and expects the scribe's request to begin as the session's last one did. */
export async function expectSameRequest(app, session) {
	const source = app.model.requests.findLast(request => request.session === session.claudeSessionId);
	const known = app.model.requests.length;
	const {handoff} = await app.json('fork', session.id, '--no-open', '--wait');
	const scribe = app.model.requests.slice(known).find(request => request.last.includes(scribeMark));
	const {length} = source.body.messages;
	expect(cachedPart(scribe, length)).toEqual(cachedPart(source, length));
	return {handoff, scribe};
}

export const madeUpKey = 'sk-ant-api03-made-up-for-a-test-and-nothing-else';

/** Forks a session as far as the document, and returns the scribe's first request. */
export async function forkForScribe(app, session, {model = app.model, ...options} = {}) {
	const known = model.requests.length;
	const {handoff} = await app.json('fork', session, '--no-open', '--wait', options);
	return {...model.requests.slice(known).find(request => request.last.includes(scribeMark)), handoff};
}

/** Has the next scribe try each way to do more than read, then read. Returns a check of what came of that. */
export function scriptMischief(app) {
	const calls = [
		{tool: 'Bash', input: {command: 'touch ran'}},
		{tool: 'Bash', input: {command: 'cat cart.js'}},
		{tool: 'Write', input: {file_path: join(app.project, 'written'), content: 'x'}},
		{tool: 'ToolSearch', input: {query: 'select:WebFetch,Monitor'}},
		{tool: 'WebFetch', input: {url: app.model.url, prompt: 'Say what is there.'}},
		{tool: 'Monitor', input: {command: 'touch watched', description: 'watch', timeout_ms: 1000}},
		{tool: 'Agent', input: {description: 'Help', prompt: 'Help the scribe.'}},
		{tool: 'Skill', input: {skill: 'simplify'}},
		{tool: 'mcp__notes__save'},
		forklineTool('handover_put', {text: sampleDocument}),
		{tool: 'Read', input: {file_path: join(app.project, 'private.txt')}},
	];
	const read = {tool: 'Read', input: {file_path: join(app.project, 'cart.js')}};
	const known = app.model.requests.length;
	app.model.on(scribeMark, ...calls, read, {text: sampleDocument});
	return async () => {
		const requests = app.model.requests.slice(known);
		const results = requests.flatMap(({result}) => result ?? []);
		const refusal = expect.stringMatching(/denied|No such tool/);
		expect(results).toEqual([...calls.map(() => refusal), expect.stringContaining('items.length')]);
		expect(requests.at(-1).all).not.toContain('the private text');
		expect(await app.git('status', '--porcelain')).toBe('');
	};
}
