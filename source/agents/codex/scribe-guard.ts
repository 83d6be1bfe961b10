// Takes every tool with an effect from a scribe, and checks that they are gone. This happens before the model is called.
import * as z from 'zod/mini';
import {scribeError, tooLongError} from '../scribe-process.js';
import type {Server} from './scribe-process.js';

/**
 * The shell goes too, and with it all reading of files: Codex runs a command that one of the user's rules allows
 * outside its sandbox, and an app server cannot be told to ignore those rules.
 */
const refusedFeatures =
	`agent_message_board apps artifact browser_use browser_use_external computer_use config_tools goals
	hooks image_generation in_app_browser memories multi_agent multi_agent_v2 plugins request_permissions_tool shell_tool
	skill_mcp_dependency_install standalone_web_search tool_suggest`.split(/\s+/);

/** These would do their work as the server starts, before any conversation's settings are known. */
export const startFlags = ['apps', 'hooks', 'plugins'].flatMap(feature => ['--disable', feature]);

export const restrictThread = (mcpServers: readonly string[], config: object) => ({
	ephemeral: true,
	sandbox: 'read-only',
	approvalPolicy: 'never',
	approvalsReviewer: 'user',
	config: {
		...config,
		// With no network, Codex would otherwise try for ever.
		features: Object.fromEntries([...refusedFeatures, 'unbounded_connection_retries'].map(name => [name, false])),
		mcp_servers: Object.fromEntries(mcpServers.map(name => [name, {enabled: false}])),
		// Codex would tell the fork of a busy thread that the user has interrupted it.
		agents: {enabled: false, interrupt_message: false},
		web_search: 'disabled',
		notify: [],
		model_auto_compact_token_limit: 1_000_000_000,
	},
});

/** With no environment, no tool can reach a file or start a process. */
export const restrictTurn = {environments: []};

export const threadSchema = z.object({
	thread: z.object({id: z.string(), ephemeral: z.boolean()}),
	approvalPolicy: z.unknown(),
	sandbox: z.object({type: z.string(), networkAccess: z.optional(z.unknown())}),
});

async function listAll<Item>(server: Server, method: string, params: object, item: z.ZodMiniType<Item>) {
	const pageSchema = z.object({data: z.array(item), nextCursor: z.nullish(z.string())});
	const items: Item[] = [];
	let cursor: string | null | undefined;
	do {
		const page = await server.call(method, {...params, cursor}, pageSchema);
		items.push(...page.data);
		cursor = page.nextCursor;
	} while (cursor);
	return items;
}

const featureSchema = z.object({name: z.string(), enabled: z.boolean()});
const mcpServerSchema = z.object({name: z.string(), runtimeStatus: z.nullish(z.string())});

async function findLeak(server: Server, {thread, approvalPolicy, sandbox}: z.infer<typeof threadSchema>) {
	if (!thread.ephemeral) return 'would save its conversation';
	if (sandbox.type !== 'readOnly' || sandbox.networkAccess) return 'does not give it a read-only sandbox';
	if (approvalPolicy !== 'never') return 'lets it ask for more permissions';
	const threadId = thread.id;
	const features = await listAll(server, 'experimentalFeature/list', {threadId}, featureSchema);
	const feature = features.find(({name, enabled}) => enabled && refusedFeatures.includes(name));
	if (feature) return `leaves it the feature "${feature.name}"`;
	if (!features.some(({name}) => name === 'shell_tool')) return 'does not say whether it has a shell';
	const servers = await listAll(
		server,
		'mcpServerStatus/list',
		{threadId, detail: 'toolsAndAuthOnly'},
		mcpServerSchema,
	);
	const mcpServer = servers.find(({runtimeStatus}) => runtimeStatus !== 'disabled');
	return mcpServer && `leaves it the MCP server "${mcpServer.name}"`;
}

const unsafeError = (leak: string) =>
	scribeError(`Codex ${leak}, so it cannot be shown to change nothing; only a draft with \`--no-model\` is possible`);

/** An organisation's policy can overrule the scribe's settings, and so Codex is asked which are in force. */
export async function checkThread(server: Server, thread: z.infer<typeof threadSchema>): Promise<void> {
	const leak = await findLeak(server, thread);
	if (leak) throw unsafeError(leak);
}

const refusedItems = /^(commandExecution|mcpToolCall|dynamicToolCall|collab|subAgent|webSearch|imageGeneration)/;

/** A last defence, for a setting that Codex does not report. */
export function checkItem(type: string): void {
	// The document would be of the summary.
	if (type === 'contextCompaction') throw tooLongError();
	if (refusedItems.test(type)) throw unsafeError(`let it use a tool (${type})`);
}
