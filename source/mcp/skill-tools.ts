// The tools that the skills use in place of commands, since the server runs outside the Bash sandbox.
import type {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod/mini';
import {answer, described} from './answer.js';

const optionalText = (description: string) => described(z.optional(z.string()), description);

/** A plugin from before these tools allows every tool in advance, so it must not be offered one that forks. */
export const isOlderPlugin = () =>
	Boolean(process.env.FORKLINE_PLUGIN_STATE) && !process.env.FORKLINE_PLUGIN_SKILL_TOOLS;

export function registerSkillTools(server: McpServer): void {
	server.registerTool(
		'fork_session',
		{
			description:
				'Fork this session: Forkline writes a handoff and starts a new session on it. Call it only when the user has asked for a fork.',
			inputSchema: {goal: optionalText('What the next session is for')},
		},
		input => answer(async () => (await import('./fork.js')).forkSession(input)),
	);
	server.registerTool(
		'handoff_pickup',
		{
			description:
				'Read what is needed to go on from a handoff (read), get its verdict alone (status), or archive it once you have acted on it (done).',
			inputSchema: {
				action: described(z.optional(z.enum(['read', 'status', 'done'])), 'By default, read'),
				handoff: optionalText("Its task or id; by default, this branch's or the newest"),
			},
		},
		input => answer(async () => (await import('./pickup.js')).handoffPickup(input)),
	);
	server.registerTool(
		'work_item',
		{
			description:
				"See where a work item stands (inspect), go on with it once the user agrees (resume), record a finished phase (advance), or wait for its pull request's checks (watch).",
			inputSchema: {
				action: described(z.optional(z.enum(['inspect', 'resume', 'advance', 'watch'])), 'By default, inspect'),
				item: optionalText("Its goal or ticket; by default, this branch's"),
				phase: optionalText('For advance: the finished phase; by default, the current one'),
				evidence: optionalText('For advance: what shows that it is finished'),
				pending: described(z.optional(z.array(z.string())), 'For advance: the steps that are left'),
				pr: described(z.optional(z.int().check(z.positive())), "For advance: its pull request's number"),
			},
		},
		input => answer(async () => (await import('./work.js')).workItem(input)),
	);
}
