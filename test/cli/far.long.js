import {existsSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {makeCutter} from '../support/cutter.js';
import {eventually} from '../support/eventually.js';
import {addFar, connect} from '../support/far.js';
import {storeOf} from '../support/files.js';
import {which} from '../support/programs.js';
import {arrivals, callIn, forklineTool, sampleDocument} from '../support/script.js';
import {plantedToken} from '../support/transcripts.js';

async function startPair() {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	return {near, cutter, far: await addFar(near, 'box', {through: cutter.through})};
}

const listAll = (near, ...flags) =>
	eventually(async () => {
		const listing = await near.json('list', '--all-machines', ...flags);
		return listing.machines.every(({problem}) => problem === null) && listing.sessions;
	});

test('every other command on a far session or handoff', async () => {
	const {near, far} = await startPair();
	const text = async (...args) => (await near.forkline(args)).stdout;
	const reply = Array.from({length: 9000}, (_, index) => `Line ${index} of 🧾 a long reply, in many pieces.`).join(
		'\n',
	);
	far.model.on('Say a lot', {text: reply});
	await far.json('config', 'set', 'worktreeSetup', JSON.stringify({[far.project]: ['echo', 'ready']}));
	const started = await near.forkline(['new', '--machine=box', '--agent=claude', '--worktree=vat', '--name=tax', 'Hi']);
	expect(started).toMatchObject({stdout: expect.stringMatching(/^Started box:tax/), exitCode: 0});
	expect(started.stderr).toContain('in the new worktree');
	const {id, cwd} = await far.session('tax', 'idle');
	expect(cwd).not.toBe(far.project);
	expect(await near.refusal('new', '--machine', 'moon')).toMatchObject({code: 'not-found'});

	expect((await near.json('preview', 'box:tax')).screen.join()).toContain('Hi');
	const preview = await near.terminal([process.execPath, near.cli, 'preview', 'box:tax'], {rows: 70});
	await preview.sees('Hi');
	expect(await preview.text('-e')).toMatch(/\[[\d;]*3\d[\d;]*m/);

	// What an agent reads, the user has not seen.
	await eventually(async () => (await far.session('tax')).unread);
	await near.json('read', 'box:tax', {env: {CLAUDECODE: '1'}});
	expect((await far.session('tax')).unread).toBe(true);
	expect((await near.json('seen', 'box:tax')).session).toMatchObject({unread: false, machine: 'box'});
	await near.json('send', 'box:tax', 'Say a lot', '--wait');
	await eventually(async () => (await far.forkline(['read', 'tax'])).stdout.includes('Line 8999'));
	expect(await text('read', 'box:tax')).toBe((await far.forkline(['read', 'tax'])).stdout);
	expect((await near.json('search', '--line=box:tax', 'Say')).matches[0]).toMatchObject({session: id, machine: 'box'});
	expect(await near.refusal('read', 'box:tax', '--turn', '99')).toMatchObject({
		hint: 'run `forkline read box:tax` to see its turns',
	});
	expect(await near.refusal('read', 'box:tax', '--turn', 'x')).toMatchObject({exitCode: 2});
	expect(await near.refusal('read', 'box:')).toMatchObject({exitCode: 2});
	expect(await near.refusal('handoff', 'draft', 'box:tax', '--transcript', 'x')).toMatchObject({exitCode: 2});
	expect(await near.refusal('attach', 'box:tax')).toMatchObject({code: 'no-terminal'});
	expect((await near.json('handoff', 'draft', 'box:tax')).document).toContain('Say a lot');

	const {session: local} = await near.json('new', '--machine', 'here', '--name', 'moon:base');
	expect((await near.json('hide', 'moon:base')).session).toMatchObject({id: local.id, machine: null});
	expect((await listAll(near, '--all')).map(({machine}) => machine)).toEqual([null, 'box']);
	expect(await listAll(near, '--find', 'vat', '--all-projects')).toMatchObject([{id, project: near.project}]);
	expect(await text('list', '--all-machines', '--mermaid')).toContain(`box_${id}["box#58;tax: `);

	const {handoff} = await far.json('handoff', 'write', '--task', 'refunds', sampleDocument);
	expect(await text('copy', 'box:refunds')).toBe(handoff.path);
	for (const name of ['status', 'check', 'history', 'line', 'pickup', 'restore'])
		expect(await near.json('handoff', name, 'box:refunds'), name).toMatchObject({machine: 'box'});
	const shown = await near.terminal([process.execPath, near.cli, 'handoff', 'show', 'box:refunds'], {rows: 70});
	expect(await shown.sees('KEY DECISIONS')).not.toContain('## ');
	expect(await text('archive', '--force', 'box:refunds')).toBe(`Archived box:refunds (${handoff.id})`);
	expect((await near.json('unarchive', 'box:refunds')).handoffs).toMatchObject([{archived: false, machine: 'box'}]);

	symlinkSync(near.cli, join(near.root, 'bin/forkline'));
	const shell = await near.terminal([which('bash'), '--norc']);
	await shell.type(`eval "$(forkline completion bash)"; printf 'load%s\\n' ed\r`);
	await shell.sees('loaded');
	for (const typed of ['stop bo', 'hide box:', 'seen box:t']) {
		await shell.type(`\u0015forkline ${typed}\t`);
		await shell.sees(new RegExp(`forkline ${typed.slice(0, 4)} box:tax *$`, 'm'));
	}

	expect(await text('stop', 'box:tax')).toBe(`Stopped box:tax (${id})`);
	expect(await near.refusal('send', 'box:tax', 'Hello')).toMatchObject({
		code: 'ended',
		hint: 'run `forkline resume box:tax`, then send it again',
	});
	expect(await near.messages()).toHaveLength(1);
	expect(await text('resume', 'box:tax')).toBe(`Resumed box:tax (${id})`);
	await near.json('hide', 'box:tax');
	expect(await listAll(near)).toEqual([]);

	// A machine that takes the connection and says nothing.
	await connect(near, far, 'box', {through: ['sh', '-c', 'cat >/dev/null', 'silent']});
	near.write(join(near.root, 'cutter/down'), '');
	const {sessions, machines} = await eventually(async () => {
		const listing = await near.json('list', '--all', '--all-machines');
		return listing.machines[0].problem?.includes('within 5 s') && listing;
	});
	expect(sessions.at(-1)).toMatchObject({id, lastKnownAt: machines[0].lastKnownAt});
	expect(machines[0].lastKnownAt).toBeGreaterThan(0);
});

test("a model's message stays a model's, and one that was not sent is kept", async () => {
	const {near, far, cutter} = await startPair();
	await near.start('planner');
	const finish = far.model.hold('long job');
	await far.json('new', '--name=tax', 'long job');
	await far.model.received('long job');

	await listAll(near);
	const listed = JSON.parse(await callIn(near, 'planner', forklineTool('list_sessions')));
	expect(listed.onOtherMachines).toMatchObject([{to: 'box:tax'}]);
	const lines = Array.from({length: 11}, (_, index) => `line ${index}`);
	near.model.on('flood it', ...lines.map(text => forklineTool('send_message', {to: 'box:tax', text})), {text: 'Done.'});
	await near.json('send', 'planner', 'flood it');
	const refused = await near.model.received(request => request.result?.includes('Refused'));
	expect(refused.result).toContain('10 messages a minute');

	cutter.reset();
	expect(await near.refusal('send', 'box:tax', `Use ${plantedToken}`)).toMatchObject({code: 'secret'});
	expect(cutter.passed().out).toBeLessThan(100);
	expect(near.read(join(storeOf(near), 'outbox.jsonl'))).not.toContain(plantedToken);

	const late = await near.refusal('send', 'box:tax', 'Withdrawn.', '--wait', '--timeout', '1');
	expect(late).toMatchObject({code: 'timeout', message: expect.stringContaining('after 1 s')});
	const [, address] = /forkline cancel (box:\w+)/.exec(late.hint);
	expect((await near.json('cancel', address)).message).toMatchObject({reason: 'withdrawn', machine: 'box'});

	// A message that was sent on that machine is withdrawn and retried from here.
	const {message: theirs} = await far.json('send', 'tax', 'Theirs.');
	await near.json('cancel', `box:${theirs.id}`);
	expect(await near.refusal('retry', `box:${theirs.id}`, {env: {CLAUDECODE: '1'}})).toMatchObject({exitCode: 2});
	expect((await near.json('retry', `box:${theirs.id}`)).message.state).toBe('queued');

	cutter.takeDown();
	for (const text of ['Kept.', 'Kept.', 'Dropped.'])
		expect((await near.refusal('send', 'box:tax', text)).message).toContain('is kept here');
	const [kept, dropped] = (await near.messages()).slice(-2);
	expect(kept).toMatchObject({text: 'Kept.', state: 'failed', reason: expect.stringContaining('was not sent')});
	cutter.reset();
	expect((await near.json('messages', 'box:tax')).messages.slice(-2)).toMatchObject([{id: kept.id}, {id: dropped.id}]);
	expect((await near.json('cancel', dropped.id)).message.reason).toBe('withdrawn');
	finish({text: 'Finished.'});
	await near.json('retry', kept.id, '--wait');
	const request = await far.model.received('Kept.');
	expect(arrivals(request)).toEqual([...lines.slice(0, 10), 'Theirs.', 'Kept.']);
	expect(request.all).toMatch(/from session "\S+:planner"\] line 0/);
	// A machine that is slow to answer leaves its messages as they were last known.
	const settled = await eventually(async () => {
		const messages = await near.messages();
		return messages.every(({state}) => state !== 'queued') && messages;
	});
	expect(settled.filter(({machine, state}) => machine && state === 'delivered')).toHaveLength(11);
});

test('a line that goes to another machine and back is one tree', async () => {
	const {near, far} = await startPair();
	const text = async (world, ...args) => (await world.forkline(['list', ...args])).stdout;
	await near.start('cart');
	await near.json('fork', 'cart', '--machine', 'box', '--name', 'tax', '--task', 'tax', '--no-model', '--wait');
	await far.session('tax', 'idle');
	await near.json('fork', 'box:tax', '--machine', 'here', '--name', 'vat', '--task', 'vat', '--no-model', '--wait');

	expect(await text(near)).toMatch(/^vat .*via handoff from box:tax.*\ncart .*handed off to box:tax/);
	expect(await text(far)).toMatch(/^tax .*via handoff from \S+:cart.*handed off to \S+:vat/);
	expect((await listAll(near)).find(({name}) => name === 'tax').source).toMatchObject({machine: 'here'});
	expect(await text(near, '--all-machines')).toMatch(/^cart .*\n└─box:tax .*\n {2}└─vat /);
	expect(await text(near, '--all-machines', '--find', 'tax')).toMatch(/^cart .*\n└─box:tax /);
});

test('a far worktree is listed, landed and removed from here', async () => {
	const {near, far} = await startPair();
	const onBox = (...args) => ['worktree', ...args, '--machine', 'box'];
	async function startWork(name, content) {
		const {cwd} = await far.start(name, `Work on ${name}.`, '--worktree', name);
		far.write(join(cwd, 'cart.js'), content);
		await far.run('git', ['commit', '-am', `Work on ${name}`], {cwd});
		return cwd;
	}
	const [vat] = [await startWork('vat', 'vat\n'), await startWork('fee', 'fee\n')];
	expect(await near.json(...onBox())).toEqual({...(await far.json('worktree')), machine: 'box'});
	expect((await near.json('worktree', '--machine', 'here')).worktrees).toHaveLength(1);

	// With no terminal there is no one to ask.
	expect(await near.refusal(...onBox('land', 'vat'))).toMatchObject({code: 'not-confirmed'});
	const landing = await near.terminal([process.execPath, near.cli, ...onBox('land', 'vat')]);
	await landing.sees('Work on vat', 'On box: Merge vat into main? [y/N]');
	await landing.type('y\r');
	await landing.sees('Landed vat in main');
	expect([far.read('cart.js'), existsSync(vat)]).toEqual(['vat\n', false]);
	expect(near.read('cart.js')).toContain('total');

	expect(await near.refusal(...onBox('land', 'fee', '--yes'))).toMatchObject({
		code: 'conflict',
		hint: expect.stringMatching(/forkline send '?box\\?:fee/),
	});
	const conflict = await near.terminal([process.execPath, near.cli, ...onBox('land', 'fee')]);
	await conflict.sees('On box: Send it? [y/N]');
	await conflict.type('y\r');
	await far.model.received('fee conflicts with main');

	await far.json('stop', 'fee');
	expect((await near.refusal(...onBox('remove', 'fee', '--yes'))).hint).toContain('land fee --machine box');
});
