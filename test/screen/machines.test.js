// The screen with a second machine, through a real sshd.
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {makeCutter} from '../support/cutter.js';
import {pick} from '../support/day-story.js';
import {eventually} from '../support/eventually.js';
import {addFar} from '../support/far.js';
import {findKeeper, findProcesses, isRunning, look} from '../support/far-screen.js';

const size = {columns: 80, rows: 24};

test('a far session is started, answered, read, messaged and attached, and outlasts a cut link', async () => {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	far.model.on('Migrate', {tool: 'Bash', input: {command: 'touch migrated'}}, {text: 'The schema is migrated.'});
	const screen = await near.screen(size);
	await screen.loses('Connecting to box');

	await screen.type('nMigrate the schema.\tschema\t--permission-mode manual\t\t\t ');
	await screen.sees(/Machine +‹? ?box/);
	await look(screen);
	await screen.type('\r');
	await screen.sees(/box:schema +needs you +Bash: touch migrated/, '1 needs you', 'c answer');
	expect(await screen.format('#{pane_title}')).toBe('1 needs you · forkline');
	await look(screen);
	await screen.type('c');
	await pick(screen, 1);
	await screen.sees(/box:schema +done +The schema is migrated/);
	expect(far.read('migrated')).toBe('');

	await screen.type('D');
	await screen.sees('Not committed: 1 dirty file');
	await screen.type('q/is migrated');
	await screen.sees(/box:schema +turn 1 .*The schema is migrated/);
	await screen.type('\r');
	await screen.sees('Turn 1 · You', 'Migrate the schema.');
	await screen.type('q');
	await screen.sees('Find is migrated');
	await screen.press('C-c');
	await screen.sees(/box:schema +idle/);
	await screen.type('mthe freeze is at five\r');
	await screen.sees('Message to box:schema: delivered');
	await far.model.received('the freeze is at five');

	await screen.type('\r');
	await screen.sees(/^❯/m, 'F12');
	await look(screen);
	await screen.press('F12');
	await screen.sees('┌ Sessions');

	cutter.takeDown();
	await screen.sees(/\? box:schema +(idle|done) +as of under 1m ago, no link/);
	await screen.type('x');
	await screen.sees(/Not possible now: (box cannot be reached|the link to box was lost)/);
	await look(screen);
	const keeper = await findKeeper(screen);
	await screen.type('q');
	await eventually(() => !isRunning(keeper) && findProcesses(near, 'forkline serve').length === 0);

	const next = await near.screen(size);
	await next.sees(/\? box:schema +(idle|done) +as of .* ago, no link/);
	cutter.reset();
	await next.loses('as of');
	await next.type('xy');
	await next.sees('Stopped box:schema', /box:schema +ended/);
});
