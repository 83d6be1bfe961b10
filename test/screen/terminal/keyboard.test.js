import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';

/** As on a crowded machine, the screen loses the processor after each frame, so the next keys already wait for it. */
const stallAfterFrames = `
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (text, ...rest) => {
	const result = write(text, ...rest);
	if (/Sessions|New session|refunds/.test(text)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
	return result;
};`;

test('ctrl+j starts a new line, though the screen has never been without a key to read', async () => {
	const app = await startApp({host: 'tmux'});
	const stall = app.write(join(app.root, 'stall.cjs'), stallAfterFrames);
	const screen = await app.terminal([process.execPath, '--require', stall, app.cli]);
	await screen.sees('Sessions');
	await screen.type('n');
	await screen.sees('New session');
	await screen.type('Plan refunds.');
	await screen.sees('Plan refunds.');
	await screen.type('\nUse whole cents.');
	await screen.sees(/Plan refunds\. +│\n│ +Use whole cents\./);
	expect(await app.sessions()).toEqual([]);
});

test('Enter that was typed before the launch is Enter, and ctrl+j after it is ctrl+j', async () => {
	const app = await startApp({host: 'tmux'});
	const screen = await app.terminal(['sh', '-c', 'read -r _; exec "$@"', '-', process.execPath, app.cli]);
	const prompt = 'Plan the refunds for größere orders, before the freeze.';
	await screen.type(`\rn${prompt}\r`);
	await app.model.received(prompt);
	await screen.sees('Started');
	await screen.type('nFirst line.\nSecond line.');
	await screen.sees(/First line\. +│\n│ +Second line\./);
});
