import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';

const troubles = async (app, ...args) =>
	(await app.json('doctor', ...args)).checks.filter(({status}) => status !== 'ok').map(({name}) => name);

test('a project that has moved is found again, with its live and its ended sessions', async () => {
	const app = await startApp();
	await app.start('ended', 'Remember the quince.');
	await app.json('fork', 'ended', '--no-open', '--wait');
	await app.json('stop', 'ended');
	await app.start('live');
	const cwd = join(app.env.HOME, 'renamed');
	renameSync(app.project, cwd);
	app.write(
		join(app.env.HOME, '.claude.json'),
		app.read(join(app.env.HOME, '.claude.json')).replaceAll(app.project, cwd),
	);
	expect((await app.forkline(['list'], {cwd})).stderr).toContain('seems to have moved');
	await app.json('handoff', 'write', '--task', 'since', 'Written since.', {cwd});
	expect(await troubles(app, '--repair', {cwd})).toEqual(['project']);
	expect(await troubles(app, {cwd})).toEqual([]);
	expect((await app.json('handoffs', {cwd})).handoffs).toMatchObject([
		{state: 'ready', path: expect.stringContaining(cwd)},
		{task: 'since'},
	]);
	await app.json('send', 'live', 'still there', '--wait', {cwd});
	await app.json('resume', 'ended', {cwd});
	await app.json('send', 'ended', 'are you back', '--wait', {cwd});
	expect((await app.model.received('are you back')).all).toContain('quince');
});
