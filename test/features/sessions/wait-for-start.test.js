import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';

test.each(hosts)('on %s, Started and Resumed mean that Claude came up', async host => {
	const app = await startApp({host});
	expect(await app.refusal('new', '--name=typo', '--claude-arg=--no-such-flag')).toMatchObject({
		code: 'launch-failed',
		message: expect.stringContaining("unknown option '--no-such-flag'"),
		exitCode: 1,
	});
	expect((await app.session('typo', 'ended')).failure).toContain('--no-such-flag');

	const servers = app.write(join(app.root, 'servers.json'), '{"mcpServers": {}}');
	const {session, start} = await app.json('new', '--name=checkout', `--claude-arg=--mcp-config=${servers}`);
	expect(start.state).toBe('up');
	expect(session.claudeSessionId).not.toBeNull();
	await app.json('stop', 'checkout');
	await app.run('rm', [servers]);
	expect((await app.refusal('resume', 'checkout')).message).toContain(`MCP config file not found: ${servers}`);
});
