// Set TEST_TMUX to the path of another tmux to run these on it.
import {rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';

async function startInTmux(options) {
	const app = await startApp({host: 'tmux', ...options});
	if (process.env.TEST_TMUX) {
		rmSync(join(app.root, 'bin/tmux'));
		symlinkSync(process.env.TEST_TMUX, join(app.root, 'bin/tmux'));
		// The installed tmux may hang when it speaks to a server of another version.
		onTestFinished(() => app.run('tmux', ['kill-server'], {reject: false}));
	}
	return app;
}

test("the launching shell's variables reach the session and its new panes, and not the user's later sessions", async () => {
	const app = await startInTmux({folder: 'shop #1'});
	app.write(join(app.env.HOME, '.tmux.conf'), 'set -g @mine yes\nset-environment -g OLD stale\n');
	const secret = '-a "b" $HOME ~ \\ #{x} é\nc;';
	const env = {SECRET: secret, PATH: `${app.project}/.venv/bin:${app.env.PATH}`, PWD: app.project};
	await app.json('new', '--name=checkout', {env});
	const {pid} = await app.session('checkout', 'idle');
	const global = await app.tmux('show-environment', '-g');
	expect(global).not.toMatch(/SECRET|ANTHROPIC|CLAUDE|FORKLINE|\.venv/);
	expect(global).toContain(`HOME=${app.env.HOME}`);
	expect(await app.tmux('show', '-gv', '@mine')).toBe('yes');
	expect(await app.tmux('show-environment', 'SECRET')).toBe(`SECRET=${secret}`);

	const terminal = await app.attach('checkout');
	await terminal.type('!');
	await terminal.sees('for shell mode');
	await terminal.say('echo "[$OLD]$?"');
	await terminal.sees('[]0');
	await terminal.press('C-b', '"');
	await terminal.type('echo "at $PWD with [$OLD]."\r');
	await terminal.sees(`at ${app.project} with [].`);
	await terminal.press('C-b', 'c');
	await terminal.sees(/0:.* 1:.*Back to Forkline/);
	await terminal.press('F12');
	await terminal.sees('Left');
	expect((await app.forkline(['preview', 'checkout'])).stdout).toContain('[]0');
	const again = await app.attach('checkout');
	await again.say('Which pane is this?');
	await app.model.received('Which pane is this?');
	await app.json('stop', 'checkout');
	const listPanes = async () => (await app.tmux('list-panes', '-a', '-F', '#{pane_pid}')).split('\n');
	await eventually(async () => !(await listPanes()).includes(String(pid)));
	expect(await listPanes()).toHaveLength(2);
});

test('the key leads back after a step to another session, and from inside another server', async () => {
	const app = await startInTmux();
	await app.start('checkout');
	await app.tmux('new-session', '-d', '-s', 'other', 'echo elsewhere; sleep 500');
	const screen = await app.terminal(['tmux', 'new-session', process.execPath, app.cli]);
	await screen.sees(/checkout +done/);
	await screen.press('Enter');
	await screen.sees('Back to Forkline: F12');
	await app.tmux('switch-client', '-t', 'other');
	await screen.sees('elsewhere');
	await screen.press('C-b', 'L');
	await screen.sees('Back to Forkline: F12');

	// A second terminal comes through a server that has a use of its own for F12.
	const conf = app.write(join(app.root, 'work.conf'), 'bind -n F12 detach-client\n');
	const nested = await app.terminal(['tmux', '-L', 'work', '-f', conf, 'new-session', process.execPath, app.cli]);
	await nested.sees(/checkout +idle/);
	await nested.press('Enter');
	for (const terminal of [nested, screen]) {
		await terminal.sees('Back to Forkline: F9');
		await terminal.press('F9');
		await terminal.sees('┌ Sessions');
	}
	await nested.type('q');
});

test('a session that was started without any of this gets it at attach', async () => {
	const app = await startInTmux();
	await app.start('checkout');
	await app.tmux('set-option', '-u', '@forkline');
	await app.run('tmux', ['-C', 'attach-session', '-c', '/']);
	// A message then stays until the next key, and not for 750 ms.
	await app.tmux('set-option', '-g', 'display-time', '0');
	const terminal = await app.attach('checkout');
	await terminal.press('C-z');
	await terminal.sees('The session keeps running');
	await terminal.press('C-b', '%');
	await terminal.type('echo "at $PWD."\r');
	await terminal.sees(`at ${app.project}.`);
});

test('24-bit colour, shift+enter, ctrl+b and the mouse wheel', async () => {
	const app = await startInTmux();
	await app.start('checkout');
	const terminal = await app.terminal([process.execPath, app.cli, 'attach', 'checkout'], {
		env: {COLORTERM: 'truecolor'},
	});
	await terminal.sees(/^❯/m, 'tmux set -s extended-keys on');
	await eventually(async () => /\u001b\[38;2;/.test(await terminal.text('-e')));
	await terminal.type('first half\u001b[13;2usecond half');
	await terminal.sees(/first half\n +second half/);
	await terminal.press('C-b', 'C-b');
	await terminal.type('X');
	await terminal.sees('second halXf');
	expect(await app.tmux('list-keys', '-T', 'forkline')).toContain('WheelUpPane');
	expect(await app.tmux('display-message', '-p', '#{mouse}')).toBe('1');
});
