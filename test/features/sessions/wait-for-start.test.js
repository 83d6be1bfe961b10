import {renameSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {which} from '../../support/programs.js';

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

test('an agent that has exited before tmux names its process did not start, and its output is not kept', async () => {
	const app = await startApp({host: 'tmux'});
	const lateTmux = [
		'#!/bin/sh',
		`said=$('${which('tmux')}' "$@"); status=$?`,
		`pid=$(printf '%s\\n' "$said" | sed -n 's/^forkline %[0-9]* \\([0-9]*\\) .*/\\1/p')`,
		'while [ -n "$pid" ] && ps -o stat= -p "$pid" | grep -qv Z; do sleep 0.05; done',
		`printf '%s\\n' "$said"; exit $status`,
	];
	rmSync(join(app.root, 'bin/tmux'));
	app.write(join(app.root, 'bin/tmux'), `${lateTmux.join('\n')}\n`, {mode: 0o755});
	await app.json('config', 'set', 'agents', JSON.stringify({mine: ['ls', '--key=plum-7788-quince']}));
	expect(await app.refusal('new', '--agent=mine')).toMatchObject({
		code: 'launch-failed',
		message: expect.stringMatching(/ls: .*option/),
	});
	expect((await app.run('grep', ['-rlF', 'plum-7788-quince', app.state], {reject: false})).stdout).toBe('');
});

test('a question that comes during a slow look at the screen is not taken for a start-up dialog', async () => {
	const app = await startApp({host: 'tmux'});
	const options = ['Half-up', 'Half-even'].map(label => ({label, description: label}));
	const questions = [{question: 'How is tax rounded?', header: 'Tax', multiSelect: false, options}];
	app.model.on('Round the tax', {tool: 'AskUserQuestion', input: {questions}});
	const wrap = (program, when, first) => {
		const path = join(app.root, 'bin', program);
		renameSync(path, `${path}-real`);
		app.write(path, `#!/bin/sh\ncase "$*" in *'${when}'*) ${first};; esac\nexec "$0-real" "$@"\n`, {mode: 0o755});
	};
	const looking = join(app.root, 'looking');
	wrap('claude', 'Round the tax', `until [ -e ${looking} ]; do sleep 0.05; done`);
	wrap('tmux', 'capture-pane', `touch ${looking}; until "$0-real" "$@" | grep -q Half-even; do sleep 0.05; done`);
	expect((await app.json('new', '--name=tax', 'Round the tax.')).start).toMatchObject({state: 'up', dialog: null});
});
