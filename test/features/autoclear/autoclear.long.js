import {existsSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp, startOldestApp} from '../../support/app.js';
import {expectTheHandover, scriptTheHandover} from '../../support/autoclear.js';
import {eventually} from '../../support/eventually.js';
import {callIn, forklineTool} from '../../support/script.js';

const manual = ['--permission-mode', 'manual'];
const status = async (app, options = {}) => (await app.json('autoclear', 'status', options)).autoclear;

test.each(hosts)('on %s, the mod clears with no test to pass, and keeps a draft', async host => {
	const app = await startApp({host});
	scriptTheHandover(app.model);
	await app.json('config', 'set', 'contextBudget', '50k');
	await app.json('autoclear', 'on');
	// Claude Code refuses a mod's command while any hook still holds the event that brought the order.
	const hooks = {FileChanged: [{hooks: [{type: 'command', command: 'sleep 1'}]}]};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({hooks}));
	await app.json('new', '--name=job', ...manual);
	const terminal = await app.attach('job');
	const release = app.model.hold('Start the long job');
	await terminal.say('Start the long job');
	await app.model.received('Start the long job');
	await terminal.type('half a thought');
	await terminal.sees('half a thought');
	release();
	await expectTheHandover(app);
	await terminal.sees('Going on from the note.', /^❯\shalf a thought/m);
});

test('with no mod, and no key after the first prompt: budget, note, clear, fetch, and a fork in the tree', async () => {
	const app = await startOldestApp('tmux');
	scriptTheHandover(app.model, [
		forklineTool('handover_put', {text: 'Next: add the quince.'}),
		{tool: 'Bash', input: {command: 'forkline autoclear now'}},
	]);
	expect((await app.json('autoclear', 'on')).warnings).toEqual([]);
	await (
		await app.terminal([
			'tmux',
			'new-session',
			'sh',
			'-c',
			'"$@"; read -r _',
			'-',
			process.execPath,
			app.cli,
			'autoclear',
			'test',
		])
	).sees('is active');
	await app.json('new', '--name=job', ...manual, 'Start the long job', {env: {FORKLINE_CONTEXT_BUDGET: '50k'}});
	await expectTheHandover(app);
	await (await app.screen()).sees(/job-2 ↰1 +done/, /Handoff +delivered/);
	expect(await app.git('status', '--porcelain', '--ignored')).toBe('!! .forkline/');
});

async function armed() {
	const app = await startOldestApp('tmux');
	await app.start('job', undefined, ...manual);
	await app.json('autoclear', 'on');
	await app.json('autoclear', 'test');
	return app;
}

const save = app => callIn(app, 'job', forklineTool('handover_put', {text: 'Next: add the quince.'}));

test('it does nothing over a draft, a dialog or a new turn, and says why; then once a handover', async () => {
	const app = await armed();
	expect(app.model.requests.filter(({all}) => all.includes('forkline-test'))).toEqual([]);
	expect(await app.refusal('autoclear', 'now')).toMatchObject({code: 'no-handover'});
	await save(app);
	const terminal = await app.attach('job');
	await terminal.type('half a thought');
	await terminal.sees('half a thought');
	expect((await app.refusal('autoclear', 'now')).message).toContain('the user has a draft');
	await terminal.sees(/^❯\shalf a thought$/m);
	await terminal.press('C-u');
	await terminal.say('/model');
	await terminal.sees('Select model');
	expect((await app.refusal('autoclear', 'now')).message).toContain('a dialog is open');
	await terminal.press('Escape');
	await app.json('send', 'job', 'one more thing', '--wait');
	expect((await app.refusal('autoclear', 'now')).message).toContain('a new turn began');
	expect((await status(app)).last.outcome).toContain('a new turn began');
	expect(await app.sessions()).toHaveLength(1);

	await save(app);
	const results = await Promise.all([1, 2].map(() => app.forkline(['autoclear', 'now'])));
	expect(results.map(({exitCode}) => exitCode).sort()).toEqual([0, 1]);
	await app.model.received('has cleared this conversation');
	expect(await app.sessions()).toHaveLength(2);
});

test("it waits for the saver's own Stop, not another session's", async () => {
	const app = await armed();
	let finish;
	app.model.on(
		'Save it',
		forklineTool('handover_put', {text: 'Next: add the quince.', clear: true}),
		() => new Promise(resolve => (finish = resolve)),
	);
	await app.json('send', 'job', 'Save it');
	await eventually(() => finish);
	await app.start('other');
	await app.refusal('send', 'job', 'wait a while', '--wait', '--timeout', '2');
	await app.json('cancel', (await app.messages()).at(-1).id);
	expect((await status(app)).last.outcome).toBe('waiting for the turn to end');
	finish({text: 'Saved.'});
	await app.session('job-2');
});

test('it is active only in its folder, after a test since the last change; a failed test turns it off', async () => {
	const app = await armed();
	await save(app);
	mkdirSync(join(app.project, 'sub'));
	expect(await status(app, {cwd: join(app.project, 'sub')})).toMatchObject({on: false});

	const log = join(app.root, 'typed');
	const recorder = app.write(join(app.root, 'recorder'), `#!/bin/sh\nprintf '%s\\n' "$@" >> ${log}\nexit 1\n`, {
		mode: 0o755,
	});
	const file = app.write(
		join(app.root, 'template.json'),
		JSON.stringify([recorder, '{text}', '{TMUX_PANE}', '{HOME} $HOME; touch pwned']),
	);
	expect((await app.json('autoclear', 'on', '--template-file', file)).warnings).toEqual([
		expect.stringContaining('drafts go unseen'),
	]);
	expect(await app.refusal('autoclear', 'now')).toMatchObject({code: 'autoclear-untested'});
	expect(await app.refusal('autoclear', 'test')).toMatchObject({code: 'test-failed'});
	expect(app.read(log)).toMatch(/^forkline-test-\w{8}\n%\d+\n\{HOME\} \$HOME; touch pwned\n$/);
	expect([await status(app), existsSync(join(app.project, 'pwned'))]).toMatchObject([
		{on: false, active: false},
		false,
	]);
	expect(await callIn(app, 'job', forklineTool('handover_put', {text: 'More.', clear: true}))).toContain(
		'will not be cleared: auto-clear is off',
	);

	app.write(file, '"tmux send-keys {text}"');
	expect(await app.refusal('autoclear', 'on', '--template-file', file)).toMatchObject({code: 'bad-template'});
});
