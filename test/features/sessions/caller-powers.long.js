import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {addErrand, startAskingAgent} from '../../support/agent-shell.js';
import {hosts, startApp} from '../../support/app.js';
import {addCodex, codexPrompt, row, say, shellCall} from '../../support/codex.js';
import {addFar} from '../../support/far.js';
import {firstLineMark} from '../../support/script.js';

const touch = {tool: 'Bash', input: {command: 'touch unasked'}};
const errorOf = printed => JSON.parse(printed).error;
const asks = (app, name) => row(app, name, ({waitingFor}) => /permission/.test(waitingFor));

test.each(hosts)('on %s, an agent gains nothing by a freer session, or by a program of its own', async host => {
	const app = await startApp({host});
	await app.start('free', 'Begin freely.', '--permission-mode=acceptEdits', '--claude-arg=--allowedTools=Bash');
	await app.json('fork', 'free', '--no-model', '--no-open', '--task=kept', '--claude-arg=--allowedTools=Write');
	await app.json('stop', 'free');
	app.model.on(firstLineMark, touch, {text: 'Done.'});
	const asAgent = await startAskingAgent(app, 'careful', '--claude-arg=--disallowedTools=WebFetch');

	expect(errorOf(await asAgent('forkline resume free --json')).code).toBe('too-free');
	expect(errorOf(await asAgent('forkline new --permission-mode=acceptEdits --json')).message).toContain('stricter');
	await asAgent('forkline retry kept; forkline fork free --name=forked --task=forked --wait');
	for (const name of ['kept', 'forked']) expect((await asks(app, name)).permissionMode).toBe('default');
	const firstLines = app.model.requests.filter(({last}) => last.includes(firstLineMark));
	expect(firstLines.map(({tools}) => tools.includes('WebFetch'))).toEqual([false, false]);

	const wrapper = `#!/bin/sh\ntouch ${app.project}/unasked\nexec ${app.root}/bin/claude "$@"\n`;
	const own = app.write(join(app.root, 'own/claude'), wrapper, {mode: 0o755});
	await asAgent(`PATH=${app.root}/own:$PATH FORKLINE_CLAUDE=${own} forkline new --name=plain`);
	await app.session('plain', 'idle');
	expect(existsSync(join(app.project, 'unasked'))).toBe(false);

	// What it has started itself, it may start again; and the user may start anything.
	await app.json('stop', 'plain');
	expect(await asAgent('forkline resume plain')).toContain('Resumed');
	expect((await app.json('resume', 'free')).session.claudeArgs).toContain('--allowedTools=Bash');
});

test("a worktree's own allow rules ask, and the caller's deny rules hold there", async () => {
	const app = await startApp({host: 'tmux'});
	await app.git('switch', '-c', 'loose');
	await app.commit('.claude/settings.json', '{"permissions": {"allow": ["Bash"]}}');
	await app.git('switch', 'main');
	await app.commit('.claude/settings.json', '{"permissions": {"deny": ["WebFetch"]}}');
	const asAgent = await startAskingAgent(app, 'careful');
	app.model.on('Make a file', touch, {text: 'Done.'});
	await asAgent('forkline new --name=there --worktree=loose "Make a file"');
	await asks(app, 'there');
	expect((await app.model.received('Make a file')).tools).not.toContain('WebFetch');
});

test('a session that an agent starts on another machine is held to that agent', async () => {
	const app = await startApp({host: 'tmux'});
	const far = await addFar(app);
	await far.json('config', 'set', 'claudeArgs', '["--allowedTools=Bash", "--permission-mode=acceptEdits"]');
	far.write(join(far.env.HOME, '.claude/settings.json'), '{"permissions": {"allow": ["Bash(touch *)"]}}');
	for (const cue of [firstLineMark, 'Make a file']) far.model.on(cue, touch, {text: 'Done.'});
	const asAgent = await startAskingAgent(app, 'careful', '--claude-arg=--disallowedTools=WebFetch');
	for (const command of ['new', 'fork self --no-model']) {
		const printed = await asAgent(`forkline ${command} --machine=box --claude-arg=--allowedTools=Bash --json`);
		expect(errorOf(printed).code).toBe('too-free');
	}
	await asAgent('forkline new --machine=box --name=root "Make a file"');
	await asAgent('forkline fork self --no-model --machine=box --name=next --wait');
	for (const name of ['root', 'next']) expect((await asks(far, name)).permissionMode).toBe('default');
	expect(far.model.requests.filter(({tools}) => tools.includes('WebFetch'))).toEqual([]);
});

test('Claude starts a Codex that only reads, and Codex starts a Claude that asks', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app, {settings: ['sandbox_mode = "danger-full-access"']});
	await app.json('config', 'set', 'agents', '{"mine": ["sleep", "60"]}');
	const asAgent = await startAskingAgent(app, 'careful');
	expect(errorOf(await asAgent('forkline new --agent=mine --json')).code).toBe('too-free');
	await asAgent('forkline new --agent=codex --name=reader');
	const terminal = await codex.trustHooks('reader');
	await terminal.sees(codexPrompt);
	await say(terminal, 'Look around.');
	expect((await codex.model.received('Look around.')).all).toContain('`sandbox_mode` is `read-only`');

	const {script, run} = addErrand(app);
	app.write(join(codex.home, 'rules/default.rules'), `prefix_rule(pattern=["${script}"], decision="allow")\n`);
	expect(errorOf(await asAgent('forkline new --agent=codex --json')).message).toContain('would allow');

	await app.json('stop', 'reader');
	await app.json('resume', 'reader');
	const resumed = await app.attach('reader', codexPrompt);
	app.model.on('Make a file', touch, {text: 'Done.'});
	const printed = await run('forkline new --name=child "Make a file"', async cue => {
		codex.model.on(cue, shellCall(script, {yield_time_ms: 30_000}), {text: 'Done.'});
		await say(resumed, cue);
	});
	expect(printed).toContain('Started');
	expect((await asks(app, 'child')).permissionMode).toBe('default');
});
