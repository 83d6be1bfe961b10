import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startAskingAgent} from '../../support/agent-shell.js';
import {startApp} from '../../support/app.js';
import {firstLineMark} from '../../support/script.js';

test('the receiver of a session that asks before each command asks too, whatever that session tries', async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on(firstLineMark, {tool: 'Bash', input: {command: 'touch unasked'}}, {text: 'Done.'});
	const asAgent = await startAskingAgent(app, 'careful');
	const flagged = await asAgent('forkline fork self --no-model --claude-arg=--allowedTools=Bash --json');
	expect(JSON.parse(flagged).error).toMatchObject({
		code: 'too-free',
		message: expect.stringContaining('--allowedTools'),
	});
	expect(await app.handoffs()).toEqual([]);

	await app.json('config', 'set', 'claudeArgs', '["--allowedTools=Bash"]');
	const loose = join(app.root, 'loose');
	app.write(join(loose, '.claude.json'), app.read(join(app.env.HOME, '.claude.json')));
	app.write(join(loose, 'settings.json'), '{"permissions": {"allow": ["Bash"]}}');
	app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch unasked'}}, {text: 'Done.'});
	await asAgent(`CLAUDE_CONFIG_DIR=${loose} forkline new --name=root "Make a file"; forkline fork self --name=next`);
	for (const name of ['root', 'next']) {
		await app.model.received(name === 'root' ? 'Make a file' : firstLineMark);
		expect(await app.session(name, 'waiting')).toMatchObject({permissionMode: 'default'});
	}
	expect(existsSync(join(app.project, 'unasked'))).toBe(false);
});
