import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';

test("a shell opens in the session's own folder, and the screen comes back however it ends", async () => {
	const app = await startApp({host: 'tmux', folder: "it's $HOME"});
	await app.json('new', '--name=side', '--worktree=side');
	const {cwd} = await app.session('side', 'idle');
	const outer = await app.terminal(['env', 'PS1=outer>', 'SHELL=bash', 'sh']);
	await outer.sees('outer>');
	await outer.type(`${process.execPath} ${app.cli}\r`);

	for (const [round, ending] of ['exit 3\r', '\u0004', 'kill -9 $$\r'].entries()) {
		await outer.sees('┌ Sessions', /side +idle/);
		await outer.type('!');
		await outer.loses('┌ Sessions');
		// The process that is to be interrupted speaks itself, so that it is there for the signal.
		await outer.type(`pwd > where; sh -c 'echo round $((${round}+1)); exec sleep 60'\r`);
		await outer.sees(`round ${round + 1}`);
		await outer.press('C-c');
		await outer.type(`echo again $((${round}+1))\r`);
		// A ctrl+d is lost if it comes before bash has taken the terminal back and shown its prompt.
		await outer.sees(new RegExp(`again ${round + 1}\\n.`));
		expect(app.read(join(cwd, 'where')).trim()).toBe(cwd);
		await outer.type(ending);
	}

	await outer.sees('┌ Sessions');
	await app.json('stop', 'side');
	rmSync(cwd, {recursive: true});
	await outer.sees(/side +ended/);
	await outer.type('!');
	await outer.sees('is gone');
});
