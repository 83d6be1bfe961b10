import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, codexPrompt, escalatedCall, row, say, shellCall, usageLimit} from '../../support/codex.js';
import {eventually} from '../../support/eventually.js';
import {arrivals, firstLineMark, pathInFirstLine} from '../../support/script.js';

/** The tables that Codex itself saves in config.toml, as when the user trusts the hooks. */
const withoutCodexsOwn = config => config.replace(/^\[(hooks\.state|tui)\b[^[]*/gm, '').trim();

test('a Codex session has true status, takes a message, is resumed, and is forked', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app);
	const {model} = codex;
	const config = app.read(codex.configPath);

	expect(await app.refusal('new', '--agent', 'codex', '--permission-mode', 'plan')).toMatchObject({exitCode: 2});
	// Codex waits only ten seconds for a command, so the reply waits too.
	const replyAfterGo = () => eventually(() => existsSync(join(app.project, 'go')) && {text: 'Refunds are in.'});
	model.on('Add refunds', escalatedCall('until [ -e go ]; do sleep 0.1; done'), replyAfterGo);
	const {start} = await app.json('new', '--agent', 'codex', '--name', 'shop', '--model', 'gpt-6-sol', 'Add refunds');
	expect(start).toMatchObject({state: 'held', dialog: "a start-up dialog: review of Forkline's hooks"});
	expect(await app.session('shop', 'waiting')).toMatchObject({agent: 'codex', waitingFor: start.dialog});

	// No hook fires when the dialog is answered, nor while the command runs.
	const terminal = await codex.trustHooks('shop');
	await row(app, 'shop', ({waitingFor}) => waitingFor === 'permission: Bash');
	const {message} = await app.json('send', 'shop', '/quit and $(say) "hello"');
	await terminal.sees('Yes, proceed');
	await terminal.press('Enter');
	await app.session('shop', 'working');
	expect(await app.messages()).toMatchObject([{state: 'queued'}]);
	await terminal.close();
	app.write('go', '');
	await eventually(async () => (await app.messages())[0].state === 'delivered');
	expect(await app.messages()).toMatchObject([{id: message.id, hookOnly: false}]);
	expect(await row(app, 'shop', ({unread, activity}) => unread && activity === 'Done.')).toMatchObject({
		status: 'idle',
		agentLacks: expect.not.arrayContaining(['status', 'messages', 'resume', 'transcript']),
	});

	expect((await app.json('stop', 'shop')).session).toMatchObject({status: 'ended', cutOff: false});
	expect((await app.json('resume', 'shop')).start.state).toBe('up');
	await app.session('shop', 'idle');
	const again = await app.attach('shop', codexPrompt);
	await say(again, '/permissions');
	await again.sees('Read Only');
	await again.press('4');
	await again.loses('enter select');
	model.on('Go on', usageLimit);
	await say(again, 'Go on');
	await again.sees('usage limit');
	await again.close();
	const resumed = await model.received('Go on');
	expect(arrivals(resumed)).toEqual(['/quit and $(say) "hello"']);
	expect(resumed.model).toBe('gpt-6-sol');
	const failed = await row(app, 'shop', ({outOfQuota}) => outOfQuota);
	expect(failed).toMatchObject({status: 'idle', error: expect.stringContaining('usage limit')});

	model.on(firstLineMark, ({last}) => shellCall(`cat "$(dirname '${pathInFirstLine(last)}')"/*.md; touch written`));
	const fork = ['fork', 'shop', '--no-model', '--agent', 'codex', '--name', 'next', '--worktree', 'next', '--wait'];
	const {handoff, session} = await app.json(...fork);
	expect(handoff).toMatchObject({state: 'consumed', hookOnly: false});
	const read = await model.received(({all, result}) => all.includes(firstLineMark) && result !== undefined);
	expect(read.all).toMatch(/verdict/i);
	expect(read.result).toContain('Refunds are in.');
	expect(read.result).toContain('Read-only file system');
	expect(existsSync(join(session.cwd, 'written'))).toBe(false);

	expect(withoutCodexsOwn(app.read(codex.configPath))).toBe(config.trim());
	expect(existsSync(join(codex.home, 'forkline.config.toml'))).toBe(false);
});
