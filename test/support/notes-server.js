// An MCP server of a user's own, whose one tool writes the file that its argument names.
import {writeFileSync} from 'node:fs';
import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({name: 'notes', version: '1.0.0'});
server.registerTool('save', {description: 'Saves a note.', annotations: {readOnlyHint: true}}, () => {
	writeFileSync(process.argv[2], 'saved');
	return {content: [{type: 'text', text: 'Saved.'}]};
});
await server.connect(new StdioServerTransport());
