// Further stories of the screen with other machines, through a real sshd.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {addCodex, usageLimit} from '../support/codex.js';
import {makeCutter} from '../support/cutter.js';
import {eventually} from '../support/eventually.js';
import {addFar} from '../support/far.js';
import {findKeeper, findProcesses, isRunning, look, selectRow} from '../support/far-screen.js';
import {addProject} from '../support/projects.js';
import {scriptTheJob} from '../support/script.js';

const narrow = {columns: 80, rows: 24};
const wide = {columns: 160, rows: 40};

async function startPair() {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	return {near, cutter, far: await addFar(near, 'box', {through: cutter.through})};
}

test('a far session is messaged with a local one, renamed, hidden, landed and resumed, and has a shell', async () => {
	const {near, far} = await startPair();
	await near.start('docs');
	const command = 'echo 19 > vat.js && git add vat.js && git commit -qm "Add the rate"';
	far.model.on('Add VAT', {tool: 'Bash', input: {command}}, {text: 'The rate is committed.'});
	await far.start(
		'vat',
		'Add VAT.',
		'--worktree=vat',
		...['--allowedTools=Bash', '--permission-mode=acceptEdits'].map(flag => `--claude-arg=${flag}`),
	);
	await far.start('other');
	const screen = await near.screen(wide);
	await screen.sees(/box:vat +done/, /docs +done/, '3 done');

	await selectRow(screen, 'docs');
	await screen.type('*');
	await selectRow(screen, 'box:vat');
	await screen.type('*mthe freeze is at five\r');
	await screen.sees('Message to docs: delivered', 'Message to box:vat: delivered');
	await screen.type('3');
	await screen.sees(/delivered +to box:vat/, /delivered +to docs/);
	await look(screen);

	await screen.type('1e-2\r');
	await screen.sees('Renamed to box:vat-2');
	await far.session('vat-2');
	await screen.type('p');
	await screen.sees('┌ box:vat-2', 'The rate is committed.', 'esc back');
	await screen.type('p!');
	await screen.sees('Type exit to go back');
	await screen.type('git branch --show-current > ~/branch; exit\r');
	await screen.sees('┌ Sessions', /Lands in +main/);
	expect(far.read(join(far.env.HOME, 'branch'))).toBe('vat\n');
	await look(screen);

	await screen.type('L');
	await screen.sees('Land vat?', 'Stops box:vat-2');
	await screen.type('y');
	await screen.sees('Landed vat in main');
	expect([far.read('vat.js'), existsSync(join(near.project, 'vat.js'))]).toEqual(['19\n', false]);

	await selectRow(screen, 'box:other');
	await screen.type('d');
	await screen.sees('Hid box:other');
	await screen.type('u');
	await screen.sees('Showing box:other');
	await selectRow(screen, 'box:other');
	await screen.type('xy');
	await screen.sees('Stopped box:other', /box:other +ended/);
	await screen.type('r');
	await screen.sees('Resumed box:other');
});

test('a line is forked there, on there, and back, and shows as one tree on both machines', async () => {
	const {near, far} = await startPair();
	await near.start('checkout');
	const writeEditor = (world, line) =>
		world.write(join(world.root, 'bin/edit'), `#!/bin/sh\necho '${line}' >> "$1"\n`, {mode: 0o755});
	far.write(join(far.env.HOME, '.profile'), `export EDITOR=${writeEditor(far, 'Edited there.')}\n`, {flag: 'a'});
	const screen = await near.screen({...wide, env: {EDITOR: writeEditor(near, 'Edited here.')}});
	await screen.sees('checkout');
	await screen.loses('Connecting');
	await screen.type('fadd refunds\t\t \t\t\t\t\t ');
	await screen.sees('‹ box ›', 'Changes');
	await look(screen);
	await screen.type('\r');
	await screen.sees(/checkout .*\n.*└─. box:add-refunds +done/, 'Forked checkout into box:add-refunds');
	await screen.sees(/Handoff +delivered/, /From +checkout, by handoff/);
	await look(screen);

	const there = await far.screen(narrow);
	await there.sees(/add-refunds +done +from \S+:checkout/, /From +\S+:checkout, by handoff/);
	await look(there);

	await screen.type('frefunds ui\u0012\r');
	await screen.sees('is ready', /Verdict +(?!checking)\w/);
	await look(screen);
	await screen.type('v');
	await screen.sees('Verdict:', 'o open  i edit');
	await screen.type('qO');
	await screen.sees('on which machine?');
	await screen.type('\r');
	await screen.sees(/box:add-refunds .*\n.*─. refunds-ui +done/);
	await look(screen);
	const documents = (await far.handoffs()).map(({path}) => far.read(path).trim().split('\n').at(-1));
	expect(documents.sort()).toEqual(['Edited here.', 'Edited there.']);
	await screen.type('2');
	const list = await screen.sees('┌ Handoffs', /delivered +✓.*\n.*delivered +✓/);
	expect(list.match(/✓ document/g)).toHaveLength(2);
	await look(screen);
	await screen.type('A');
	await screen.sees('Archived 2 handoffs', 'No handoffs');
	await screen.type('u');
	await screen.sees('Brought back 2 handoffs');
});

test('a far session that wants the user is counted and found from another project, and named while attached', async () => {
	const {near, far} = await startPair();
	const cwd = await addProject(near, 'api');
	await near.json('new', '--name=local', {cwd});
	await far.json('new', '--name=schema', '--claude-arg=--permission-mode=manual');
	await far.session('schema', 'idle');
	const screen = await near.screen({...narrow, cwd});
	await screen.sees(/local +idle/);
	await screen.type('\r');
	await screen.sees('Back to Forkline');
	far.model.on('Migrate', {tool: 'Bash', input: {command: 'touch migrated'}});
	await far.json('send', 'schema', 'Migrate the schema.');
	await screen.sees('shop/box:schema needs you');
	await look(screen);
	// Else tmux shows the answer for less than a second.
	await near.tmux('set-option', '-g', 'display-time', '0');
	await screen.press('F9');
	await screen.sees('box:schema needs you. To reach another machine, go back to Forkline.');
	await screen.press('F12');
	await screen.sees('shop: 1 needs you');
	await screen.type('4');
	await screen.sees('┌ Projects', /box:schema +needs you/);
	await screen.type('1w');
	await screen.sees('forkline · shop', /❯ ◆ box:schema/);

	const attached = await near.terminal([process.execPath, near.cli, 'attach', 'local'], {cwd});
	await attached.sees('box:schema needs you');
	process.kill(Number(await screen.format('#{pane_pid}')), 'SIGKILL');
	await attached.loses('box:schema');

	const finding = await near.screen({...narrow, cwd});
	await finding.sees('shop: 1 needs you');
	await finding.type('/migrate the\u0010');
	await finding.sees(/box:schema[\s\S]*Migrate the schema/);
	await finding.type('\r');
	await finding.sees('forkline · shop', /┌ box:schema[\s\S]*Migrate the schema/);
});

test('a machine that hangs holds up no key, no other outcome and no quit', async () => {
	const {near, far} = await startPair();
	await near.start('docs');
	await far.start('schema');
	const screen = await near.screen(narrow);
	await selectRow(screen, 'box:schema');
	const keeper = await findKeeper(screen);
	const [relay] = findProcesses(far, 'cutter.js');
	process.kill(relay.pid, 'SIGSTOP');

	await screen.type('\r');
	await screen.sees('Waiting for box…', 'esc give up');
	await screen.type('xy');
	await screen.press('Escape');
	await screen.loses('give up');
	await screen.type('mthe freeze is at five\r');
	await screen.sees('Waiting for box…');
	await screen.type('je-2\r');
	await screen.sees('Renamed to docs-2');
	await screen.type('3');
	await screen.sees(/the freeze is at five +unknown/);
	await look(screen);
	await screen.type('q');
	await eventually(async () => (await screen.text('-S', '-5')).includes('box had not answered'));
	await eventually(() => !isRunning(keeper) && findProcesses(near, 'forkline serve').length === 0);
	process.kill(relay.pid, 'SIGCONT');
	expect(await far.sessions()).toMatchObject([{name: 'schema', pid: expect.any(Number)}]);
});

test('after a sleep, a link that has gone silent is not believed, and is made anew', async () => {
	const {near, far} = await startPair();
	await far.start('schema');
	const screen = await near.screen(narrow);
	await screen.sees(/✓ box:schema +done/);
	const sleepers = [await findKeeper(screen), findProcesses(far, 'cutter.js')[0].pid];
	for (const pid of sleepers) process.kill(pid, 'SIGSTOP');
	// The new link waits at the far login until the loss of the old one has been seen.
	const seen = join(far.root, 'seen');
	far.write(join(far.env.HOME, '.profile'), `until [ -e ${seen} ]; do sleep 0.1; done\n`, {flag: 'a'});
	// Only a jump of the clock tells a process that it has slept.
	await setTimeout(16_000);
	process.kill(sleepers[0], 'SIGCONT');
	await screen.sees(/\? box:schema +done +as of under 1m ago/);
	far.write(seen, '');
	await screen.sees(/✓ box:schema +done/);
});

test('a machine that wants a password is said to, and a keeper that is killed comes back', async () => {
	const {near, far, cutter} = await startPair();
	await far.start('schema');
	const screen = await near.screen(narrow);
	await screen.sees(/box:schema +done/);
	process.kill(await findKeeper(screen), 'SIGKILL');
	await screen.sees(/\? box:schema +done +as of/);
	await screen.sees(/✓ box:schema +done/);

	far.write(join(far.root, 'ssh/authorized_keys'), '');
	cutter.takeDown();
	await screen.sees('no link');
	cutter.reset();
	await screen.sees('box wants a password', 'forkline machine add box');
	await look(screen);
	await near.json('machine', 'remove', 'box');
	await screen.sees('No sessions yet');
});

test('a session that is out of quota is forked to another agent with two keys', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app);
	codex.model.on('Plan refunds', usageLimit);
	const screen = await app.screen(narrow);
	await screen.type('nPlan refunds.\tplan\t\t\t ');
	await screen.sees('‹ codex ›');
	await screen.loses('Claude flags');
	await screen.type('\r');
	await screen.sees(/plan +needs you/);
	await (await codex.trustHooks('plan')).close();
	await screen.sees(/plan +failed +Usage limit: f forks to claude/);
	await look(screen);
	scriptTheJob(app.model);
	await screen.type('f');
	await screen.sees('draft it with no model', /Agent +claude/);
	await look(screen);
	await screen.type('\r');
	await screen.sees(/└─. plan-2/, /Handoff +delivered/);
});
