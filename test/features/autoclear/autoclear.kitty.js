import {join} from 'node:path';
import {beforeAll, expect, onTestFinished, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {expectTheHandover, scriptTheHandover} from '../../support/autoclear.js';
import {eventually} from '../../support/eventually.js';
import {ensureProgram, which} from '../../support/programs.js';

beforeAll(() => {
	ensureProgram('kitty');
	ensureProgram('Xvfb', 'xvfb');
}, 600_000);

test('auto-clear in a real kitty: a draft is seen, and the handover goes through', async () => {
	const app = await startApp();
	scriptTheHandover(app.model);
	await app.json('setup');
	const display = app.run(which('Xvfb'), ['-displayfd', '1', '-nolisten', 'tcp'], {reject: false});
	const {value: number} = await display[Symbol.asyncIterator]().next();
	const socket = `unix:${join(app.root, 'kitty')}`;
	const env = {DISPLAY: `:${number}`, LIBGL_ALWAYS_SOFTWARE: '1', FORKLINE_CONTEXT_BUDGET: '50k'};
	const kitty = app.run(
		which('kitty'),
		['-o', 'allow_remote_control=yes', '--listen-on', socket, 'claude', '--name', 'job'],
		{env, reject: false},
	);
	onTestFinished(() => [kitty, display].map(child => child.kill()));
	const remote = async (...args) => (await app.run(which('kitty'), ['@', '--to', socket, ...args])).stdout;
	const type = async text => {
		await remote('send-text', text);
		await eventually(async () => (await remote('get-text')).includes(text));
	};
	await eventually(async () => (await app.session('job', 'idle')).takesMessages);

	expect((await app.json('autoclear', 'on')).autoclear.terminal).toBe('kitty');
	expect((await app.json('autoclear', 'test')).autoclear.active).toBe(true);
	await type('Start the long job');
	expect((await app.refusal('autoclear', 'test')).message).toContain('the user has a draft');
	await remote('send-text', '\\x15');
	await app.json('autoclear', 'on');
	await app.json('autoclear', 'test');
	await type('Start the long job');
	await remote('send-text', '\\r');
	await expectTheHandover(app);
});
