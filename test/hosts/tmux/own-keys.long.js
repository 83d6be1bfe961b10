import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addFar} from '../../support/far.js';

test('the ways back and on need no function key, and the setting changes them', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('cart', 'Fill the cart.');
	await app.start('tax', 'Round the tax.');
	const screen = await app.terminal([process.execPath, app.cli, 'attach', 'cart'], {columns: 80});
	await screen.sees('Fill the cart.', / tax done +Next: ctrl\+q n {2}Back: ctrl\+q q/);
	// A second key that means nothing is dropped, and the next is the agent's again.
	await screen.press('C-q', 'x', 'o', 'k');
	await screen.sees(/^❯.ok$/m);
	await screen.resize(110, 30);
	await screen.sees('Next: F9 or ctrl+q n  Back to Forkline: F12 or ctrl+q q');
	await screen.press('C-q', 'n');
	await screen.sees('Round the tax.');
	await screen.press('C-q', 'q');
	await screen.sees('Left cart');

	async function leaveBy(named, ...keys) {
		const terminal = await app.attach('cart');
		await terminal.sees(`Back to Forkline: ${named}`);
		await terminal.press(...keys);
		await terminal.sees(`To come back: ${named}`, 'Left cart');
	}
	await leaveBy('F12 or ctrl+q q', 'C-q', 'C-q');
	await app.json('config', 'set', 'keys', JSON.stringify({back: 'ctrl+\\', next: 'ctrl+] n'}));
	await leaveBy('F12 or ctrl+\\', 'C-\\');
	await leaveBy('F12 or ctrl+\\', 'F12');
	expect(await app.tmux('list-keys')).not.toMatch(/-T forkline\S* +C-q/);
	await app.tmux('bind-key', '-n', 'C-\\', 'last-pane', ';', 'set-option', '-g', 'prefix', 'C-q');
	await leaveBy('F12 or ctrl+z q', 'C-z', 'q');
});

test('a far attach has the keys of the machine with the keyboard, less those of the tmux around it', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near);
	await far.start('tax');
	await near.json('config', 'set', 'keys', '{"back": ["ctrl+a", "ctrl+g"]}');
	const config = near.write(join(near.root, 'tmux.conf'), 'set -g prefix C-a\nset -g remain-on-exit on\n');
	const attach = [process.execPath, near.cli, 'attach', 'box:tax'];
	const terminal = await near.terminal(['tmux', '-u', '-f', config, 'new-session', ...attach]);
	await terminal.sees(/^❯/m, 'Back to Forkline: F12 or ctrl+g');
	await terminal.press('C-g');
	await terminal.sees('Left box:tax');
});
