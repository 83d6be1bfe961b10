// Offers the table's tools to an agent. Claude waits for this server as it starts, so a tool loads its work at its first call.

import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod/mini';
import {version} from '../build.js';
import {explain} from '../errors.js';
import {call, listFields, type Operation} from '../operation.js';
import {tools} from '../operations.js';
import {openRemotes} from '../remote/remotes.js';
import {findCaller} from '../tracker/caller.js';
import {refresh} from '../tracker/refresh.js';
import {callingSession, whoIsCalling} from '../tracker/who-is-calling.js';

/** Asked at each call: the server outlives a `/clear`, and only its parent's pid stays true. */
async function identifyCaller() {
	const who = whoIsCalling();
	const project = who.project ?? findCaller(who.folder ?? process.cwd()).project;
	if (!who.session) await refresh(project, {force: true});
	const session = callingSession(project, who.session ? who : undefined);
	return {project, folder: session?.cwd ?? process.cwd(), caller: {via: 'tool', session} as const};
}

async function answer(tool: Operation, input: unknown) {
	const remotes = openRemotes('tool');
	try {
		const lines = await call({...(await identifyCaller()), remotes}, undefined, tool, input);
		return {content: [{type: 'text' as const, text: [lines].flat().join('\n')}]};
	} catch (error) {
		const {message, hint} = explain(error);
		return {isError: true, content: [{type: 'text' as const, text: `Refused: ${message}. Next: ${hint}.`}]};
	} finally {
		remotes.close();
	}
}

export async function serveTools(): Promise<void> {
	const server = new McpServer({name: 'forkline', version});
	for (const load of Object.values(tools)) {
		const tool: Operation = await load();
		const described = listFields(tool).map(
			({key, schema, help = ''}) => [key, schema.check(z.describe(help))] as const,
		);
		const facts = {
			description: tool.summary,
			inputSchema: Object.fromEntries(described),
			annotations: tool.effect === 'reads' ? {readOnlyHint: true} : undefined,
			_meta: tool.isAlwaysLoaded ? {'anthropic/alwaysLoad': true} : undefined,
		};
		server.registerTool(tool.name, facts, input => answer(tool, input));
	}
	await server.connect(new StdioServerTransport());
}
