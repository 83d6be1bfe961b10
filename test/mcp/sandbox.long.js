import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {useSkillsInSandbox} from '../support/sandbox.js';

test('the skills work in the sandbox on the background host', async () => {
	await useSkillsInSandbox({host: 'background'});
});

test('a sandboxed command that can write to the store ends no session', async () => {
	await useSkillsInSandbox({host: 'tmux', storeInProject: true});
});

test('a plugin that allows every tool in advance is offered no tool that forks', async () => {
	const app = await startApp();
	const input = `${JSON.stringify({jsonrpc: '2.0', id: 1, method: 'tools/list'})}\n`;
	const olderPlugin = {FORKLINE_PLUGIN_STATE: app.state, FORKLINE_PLUGIN_SETTINGS: app.state};
	expect((await app.forkline(['mcp'], {input})).stdout).toContain('fork_session');
	const {stdout} = await app.forkline(['mcp'], {input, env: olderPlugin});
	expect(stdout).toContain('handover_put');
	expect(stdout).not.toContain('fork_session');
});
