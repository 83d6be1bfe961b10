// ccmanager is the session manager that Forkline is compared with.
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {eventually} from '../support/eventually.js';
import {outsidePackage} from '../support/outside-package.js';
import {onTerminal} from './pty.js';

/** Installs it if need be, and gives its command. */
export async function installCcmanager() {
	return [join(await outsidePackage('@kodaikabasawa/ccmanager-linux-x64', '4.4.3'), 'bin/ccmanager')];
}

async function startSession(terminal, row) {
	await terminal.shows('Select a worktree');
	await setTimeout(600);
	for (let step = 0; step < row; step++) {
		terminal.type('\u001b[B');
		await terminal.shows('Controls');
		await setTimeout(30);
	}
	await setTimeout(300);
	async function pressEnter() {
		terminal.type('\r');
		await terminal.shows('v2.1.', 4000);
		return true;
	}
	// It drops an Enter that comes while it reads the worktrees again.
	await eventually(pressEnter, undefined, 12_000);
	// Ctrl+E goes back to its menu.
	terminal.type('\u0005');
}

/** Opens ccmanager with idle sessions, each in a worktree of its own. */
export async function openIdleCcmanager(app, sessions) {
	for (let index = 1; index < sessions; index++) {
		await app.git('worktree', 'add', '-b', `idle-${index}`, join(app.project, `.trees/${index}`));
	}
	const terminal = onTerminal(app, await installCcmanager());
	for (let row = 0; row < sessions; row++) await startSession(terminal, row);
	const running = JSON.parse((await app.run('claude', ['agents', '--json'])).stdout).length;
	if (running !== sessions) throw new Error(`ccmanager has ${running} sessions`);
	return terminal;
}
