import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';

const listUnder = folder => (existsSync(folder) ? readdirSync(folder, {recursive: true}) : []);

async function examine(app) {
	const {checks} = JSON.parse((await app.forkline(['--json', 'doctor', '--deep'])).stdout);
	return Object.fromEntries(checks.map(({name, status, detail}) => [name, `${status}: ${detail}`]));
}

async function expectNoTrace(app) {
	expect(JSON.parse((await app.run('claude', ['agents', '--json', '--all'])).stdout)).toEqual([]);
	await eventually(async () => (await app.run('tmux', ['list-sessions'], {reject: false})).stdout === '');
	expect(await app.sessions()).toEqual([]);
	expect(listUnder(join(app.state, 'projects')).join()).not.toContain('trial');
	expect(listUnder(join(app.env.HOME, '.claude/projects')).join()).not.toContain('.jsonl');
}

test.each(hosts)('on %s, a trial says whether hooks fire, and leaves nothing behind', async host => {
	const app = await startApp({host});
	expect(await examine(app)).toMatchObject({
		'trial-hooks': 'ok: its hooks fire',
		'trial-status': 'ok: its status can be read: idle',
	});
	await expectNoTrace(app);

	const interrupted = app.forkline(['doctor', '--deep']);
	await eventually(() => listUnder(join(app.state, 'projects')).join().includes('trial'));
	interrupted.kill('SIGINT');
	expect((await interrupted).signal).toBe('SIGINT');
	await expectNoTrace(app);

	const file = app.write('.claude/settings.json', '{"disableAllHooks": true}');
	expect(await examine(app)).toMatchObject({
		policy: expect.stringContaining(`disableAllHooks in ${file}`),
		'trial-hooks': expect.stringContaining(`warning: its hooks do not fire: disableAllHooks in ${file}`),
		'trial-status': 'ok: its status can be read: idle',
	});
	await expectNoTrace(app);
});

test('a session that is held at a dialog is said to wait', async () => {
	const app = await startApp({host: 'tmux', trusted: false});
	expect((await examine(app)).trial).toContain('held at a start-up dialog: folder trust');
	await expectNoTrace(app);
	expect(await app.forkline(['new', '--name=checkout'])).toMatchObject({
		exitCode: 0,
		stdout: expect.stringMatching(/^checkout \(\w+\) is waiting at a start-up dialog: folder trust/),
	});
});
