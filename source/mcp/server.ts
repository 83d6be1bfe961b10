import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod/mini';
import {version} from '../build.js';
import {explain} from '../errors.js';
import {messagesPerMinute} from '../model/messages/rate.js';

type Tools = typeof import('./tools.js');

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
	schema.check(z.describe(description));

/** Keeps a tool in the model's sight, so that it need not search for it first. */
const _meta = {'anthropic/alwaysLoad': true};

/** Claude waits for this server as it starts, so the actions are loaded at the first call. */
async function answer(step: (tools: Tools) => Promise<string>) {
	try {
		return {content: [{type: 'text' as const, text: await step(await import('./tools.js'))}]};
	} catch (error) {
		const {message, hint} = explain(error);
		return {isError: true, content: [{type: 'text' as const, text: `Refused: ${message}. Next: ${hint}.`}]};
	}
}

export async function serve(): Promise<void> {
	const server = new McpServer({name: 'forkline', version});
	server.registerTool(
		'handover_put',
		{
			_meta,
			description:
				"Save this line of work's handover note, for a fresh conversation to go on from. It replaces the earlier note. Use the headings OBJECTIVE, KEY DECISIONS, CURRENT STATE, REFERENCES, CONSTRAINTS & PRINCIPLES, OPEN THREADS, IMMEDIATE NEXT STEP and VERIFICATION.",
			inputSchema: {
				text: described(z.string(), 'The note as Markdown: at most 20,000 characters, with no secrets'),
				notes: described(z.optional(z.string()), "The user's own words, exactly as they gave them"),
				clear: described(
					z.optional(z.boolean()),
					'Clear this conversation when the turn ends, and go on from the note. It needs auto-clear to be on.',
				),
			},
		},
		input => answer(tools => tools.handoverPut(input)),
	);
	server.registerTool(
		'handover_get',
		{
			_meta,
			description:
				'Fetch the handover note that is waiting for this session, with its verdict. It marks the note read and deletes nothing.',
			inputSchema: {task: described(z.optional(z.string()), 'The task or id of another handoff to read')},
		},
		input => answer(tools => tools.handoverGet(input)),
	);
	server.registerTool(
		'list_sessions',
		{description: "List this project's Claude sessions.", annotations: {readOnlyHint: true}},
		() => answer(tools => tools.listProjectSessions()),
	);
	server.registerTool(
		'send_message',
		{
			description: `Send one line to another session. It passes on no responsibility. At most ${messagesPerMinute} a minute to one session.`,
			inputSchema: {
				to: described(z.string(), "The session's name or id"),
				text: described(z.string(), 'One line of at most 2,000 characters'),
			},
		},
		input => answer(tools => tools.sendLine(input)),
	);
	await server.connect(new StdioServerTransport());
}
