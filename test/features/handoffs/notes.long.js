import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {plantedToken} from '../../support/transcripts.js';
import {get, notices, put} from './note-calls.js';

test('the notice comes at compaction, not at a resume, and to a fresh session once the saver has ended', async () => {
	const app = await startApp();
	const saver = await app.start('checkout');
	await put(app, 'checkout', 'Use quince.');
	await app.json('stop', 'checkout');
	await app.json('resume', 'checkout');
	expect(await notices(app, 'checkout')).toBe(0);
	const terminal = await app.attach('checkout');
	await terminal.say('/compact');
	await terminal.sees('Compacted');
	expect(await notices(app, 'checkout')).toBe(1);
	await app.json('stop', 'checkout');

	const {pid} = await app.start('next');
	expect(await get(app, 'next')).toContain('Use quince.');
	expect((await app.session('next')).source).toEqual({session: saver.id, via: 'handoff'});
	process.kill(pid, 'SIGKILL');
	await app.start('after-the-crash');
	expect(await notices(app, 'after-the-crash')).toBe(0);
	expect(await get(app, 'after-the-crash')).toContain('Use quince.');
});

test('a note from a shell is redacted, and goes to any fresh session', async () => {
	const app = await startApp();
	await app.start('open-already');
	await app.json('handoff', 'write', `Use quince and ${plantedToken}`);
	await app.start('fresh');
	expect(await notices(app, 'fresh')).toBe(1);
	expect((await app.handoffs())[0].state).toBe('ready');
	expect(await get(app, 'fresh')).toContain('Use quince and [redacted token]');
	expect((await app.handoffs())[0].state).toBe('consumed');
});
