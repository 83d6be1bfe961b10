import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {makeCutter} from '../support/cutter.js';
import {eventually} from '../support/eventually.js';
import {addFar} from '../support/far.js';
import {sampleDocument} from '../support/script.js';

test('commands work on a session of another machine, which stays listed when the link is down', async () => {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	const text = async (...args) => (await near.forkline(args)).stdout;

	const prompt = `Mind "$(touch pwned)" and 'the cents'; \`touch pwned\``;
	const flags = ['--machine', 'box', '--name', 'tax', '--permission-mode', 'manual'];
	const {session} = await near.json('new', ...flags, '--', prompt);
	expect(session).toMatchObject({name: 'tax', machine: 'box', cwd: far.project});
	await far.model.received(prompt);
	await far.session('tax', 'idle');
	expect([far.project, far.env.HOME].some(folder => existsSync(join(folder, 'pwned')))).toBe(false);

	// What is printed is what the command prints there. The reply may reach the transcript after the turn has ended.
	await eventually(async () => (await far.forkline(['read', 'tax'])).stdout.includes('Done.'));
	far.write('cart.js', 'export const red = "\u001b[31m";\n');
	expect(await text('diff', 'box:tax')).toBe((await far.forkline(['diff', 'tax'])).stdout);
	expect(await near.json('read', 'box:tax')).toEqual({...(await far.json('read', 'tax')), machine: 'box'});
	expect(await text('search', 'cents', '--line', 'box:tax')).toContain(`box:tax (${session.id}) · turn 1`);
	expect(await text('rename', 'box:tax', '--', '-v at')).toBe(`Renamed to box:-v at (${session.id})`);
	await near.json('rename', `box:${session.id}`, 'vat');
	expect(await near.refusal('stop', 'box:nobody')).toEqual({
		code: 'not-found',
		message: 'on box, this project has no session "nobody"',
		hint: 'run `forkline list --all --all-machines` to see them',
		exitCode: 1,
	});

	// A message names its sender, and brings its receipt back.
	const command = `touch made # ${'long '.repeat(60)}`;
	far.model.on('Make a file', {tool: 'Bash', input: {command}});
	const {message} = await near.json('send', 'box:vat', 'Make a file', '--wait');
	expect(message).toMatchObject({state: 'delivered', machine: 'box', to: session.id});
	expect((await far.model.received('Make a file')).last).toMatch(/from the user, at a shell on \S+\] Make a file/);

	// An answer needs the whole request to have been shown, and the user.
	const {request} = await eventually(async () => (await far.sessions()).find(each => each.request));
	const allow = ['answer', 'box:vat', '--request', request.id, '--allow'];
	expect(await near.refusal(...allow)).toMatchObject({code: 'unseen', hint: expect.stringContaining('answer box:vat')});
	expect(await text('answer', 'box:vat')).toContain(`forkline answer box:vat --request ${request.id}`);
	expect(await near.refusal(...allow, {env: {CLAUDECODE: '1'}})).toMatchObject({code: 'inside-session'});
	await near.json(...allow);
	await eventually(() => existsSync(join(far.project, 'made')));

	const terminal = await near.attach('box:vat', 'Make a file');
	await terminal.press('F12');
	await terminal.sees(`Left box:vat (${session.id})`);

	const {handoff} = await far.json('handoff', 'write', '--task', 'refunds', sampleDocument);
	expect(await near.json('handoff', 'show', '--task', 'box:refunds')).toMatchObject({
		path: handoff.path,
		machine: 'box',
	});

	await far.session('vat', 'idle');
	const listed = await eventually(async () => {
		const listing = await near.json('list', '--all-machines');
		return listing.machines[0].problem === null && listing;
	});
	expect(listed.sessions).toMatchObject([{id: session.id, machine: 'box', status: 'idle', lastKnownAt: null}]);

	cutter.takeDown();
	const stale = await near.forkline(['list', '--all-machines']);
	expect(stale).toMatchObject({
		exitCode: 0,
		stderr: expect.stringContaining('warning: the sessions of box are as last'),
	});
	expect(stale.stdout).toMatch(/^box:vat .* last known under a minute ago/);
	expect(stale.stdout).not.toContain('ended');
	expect((await near.json('complete', '--', 'stop', 'b')).candidates).toEqual(['box:vat']);
});
