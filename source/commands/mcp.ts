import type {Command} from 'commander';

export function define(command: Command): void {
	command.description('serve the MCP tools on standard input and output; the plugin runs this').action(async () => {
		await (await import('../mcp/server.js')).serve();
	});
}
