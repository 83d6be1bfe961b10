import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../support/app.js';

const question = 'Do you want to proceed?';

/**
 * Presses Enter and holds it as a keyboard does: one key, a delay, then repeats. tmux keeps the time, since a process
 * for each key could leave a gap that counts as letting go.
 */
async function holdEnter(terminal) {
	const pane = await terminal.format('#{pane_id}');
	const delays = ['0.4', ...Array(19).fill('0.05')];
	const repeats = delays.flatMap(delay => [';', 'run-shell', '-d', delay, ';', 'send-keys', '-t', pane, 'Enter']);
	await terminal.press('Enter', ...repeats);
}

test.each(hosts)('on %s, no key that is pressed before a dialog shows can answer it', async host => {
	const app = await startApp({host});
	app.model.on('Make the file', {tool: 'Bash', input: {command: 'touch made'}}, {text: 'Made.'});
	await app.json('new', '--name=checkout', '--permission-mode=manual', 'Make the file');
	await app.session('checkout', 'waiting');
	const forkline = [process.execPath, app.cli];

	/** Moving the dialog's cursor shows that every earlier key has been dealt with. */
	async function findUnanswered(terminal) {
		await terminal.sees(question, /❯ 1\. Yes/);
		await terminal.press('Down');
		await terminal.sees(/❯ 2\./);
		await terminal.press('Up');
		await terminal.sees(/❯ 1\. Yes/);
		expect(existsSync(join(app.project, 'made'))).toBe(false);
	}

	for (const around of [[], ['tmux', 'new-session']]) {
		const screen = await app.terminal([...around, ...forkline]);
		for (const press of [() => screen.type('\r\r'), () => screen.type('\r1y'), () => holdEnter(screen)]) {
			await screen.sees(/checkout +needs you/);
			await press();
			await screen.loses('┌ Sessions');
			// The terminal is never blank while it passes keys on. Claude Code has a line of its own for a slow attach.
			if (host === 'background' && around.length === 0)
				expect(await screen.text()).toMatch(/Do you want to proceed|Attaching…/);
			await findUnanswered(screen);
			await screen.press(host === 'tmux' ? 'F12' : 'C-z');
		}
		await screen.sees('┌ Sessions');
		await screen.type('q');

		const shell = await app.terminal([...around, 'env', 'PS1=ready>', 'sh']);
		await shell.sees('ready>');
		await shell.type(`${forkline.join(' ')} attach checkout\r\r1`);
		await findUnanswered(shell);
		await shell.close();
	}

	const terminal = await app.attach('checkout', question);
	await terminal.press('Enter');
	await terminal.sees('Made.');
});
