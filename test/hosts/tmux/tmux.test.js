import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';

const awkward = `
set -g prefix C-a
unbind d
bind D detach-client
set -g base-index 5
set -g pane-base-index 3
set -g status off
set -g remain-on-exit on
set -g default-command "sleep 500"
set -g destroy-unattached on
`;

test("works under the user's tmux.conf and a C locale, and changes none of the user's options or keys", async () => {
	const app = await startApp({host: 'tmux', folder: 'café'});
	app.env.LANG = 'C';
	app.write(join(app.env.HOME, '.tmux.conf'), awkward);
	for (const file of ['.profile', '.bashrc', '.bash_profile']) app.write(join(app.env.HOME, file), 'sleep 500\n');
	const own = await app.terminal(['tmux', 'new-session', '-s', 'own']);
	await eventually(() => app.tmux('list-clients'));
	async function settings() {
		const all = await app.tmux(...'show -g ; show -gw ; show -s ; list-keys ; show -t own'.split(' '));
		return all.split('\n').filter(line => !/^bind-key +(-r +)?-T forkline[ -]/.test(line));
	}
	const before = await settings();
	await app.start('修复');
	const terminal = await app.attach('修复');
	await terminal.sees('Back to Forkline: F12');
	await terminal.press('C-a', 'D');
	await terminal.sees('Left');
	expect((await app.session('修复')).status).toBe('idle');
	await app.json('stop', '修复');
	await eventually(async () => (await app.tmux('list-sessions', '-F', '#S')) === 'own');
	expect(await settings()).toEqual(before);
	await own.close();
});

test('inside tmux, attach switches the client, and the way back is shown', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('checkout');
	const screen = await app.terminal(['tmux', 'new-session', process.execPath, app.cli]);
	await screen.sees(/checkout +done/);
	for (let trip = 0; trip < 20; trip++) {
		await screen.press('Enter');
		await screen.sees('Back to Forkline: F12', 'Done.');
		await screen.press(...(trip % 2 === 0 ? ['F12'] : ['C-b', 'L']));
		await screen.sees('┌ Sessions');
	}
	await screen.press('Enter');
	await screen.sees('Back to Forkline');
	await screen.say('/exit');
	await screen.sees(/checkout +ended/);
});

test('a tmux that would end the session on detach is refused, with a way on', async () => {
	const app = await startApp({host: 'tmux'});
	app.write(join(app.env.HOME, '.tmux.conf'), 'set -s exit-unattached on\n');
	expect((await app.refusal('new')).hint).toContain('FORKLINE_HOST=background');
});
