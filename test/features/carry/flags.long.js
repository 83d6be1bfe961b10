// Each flag of a fork, and each direction, between machines.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addEndedSession, addQuickAgent, firstRequestOn} from '../../support/carry.js';
import {makeCutter} from '../../support/cutter.js';
import {eventually} from '../../support/eventually.js';
import {addFar, connect} from '../../support/far.js';
import {firstLineMark, sampleDocument, scribeMark} from '../../support/script.js';

const quickly = ['--no-model', '--agent', 'quick', '--wait'];
const branchesOf = async world => (await world.git('branch', '--format=%(refname:short)')).split('\n');
const statusOf = (world, {id}, cwd = world.project) => world.json('handoff', 'status', id, {cwd});

test('with no --wait a worker sees it through; a receipt that comes after a cut stops the source', async () => {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	await near.start(
		'cart',
		'Plan the cart.',
		'--permission-mode',
		'plan',
		'--claude-arg=--disallowedTools=WebFetch',
		'--claude-arg=--allowedTools=Bash',
	);
	// The user's own hook holds the first line until the link has gone.
	const gate = join(far.root, 'gate');
	const args = ['-e', 'setInterval(() => fs.existsSync(process.argv[1]) && process.exit(), 50)', gate];
	const hooks = {UserPromptSubmit: [{hooks: [{type: 'command', command: process.execPath, args, timeout: 300}]}]};
	far.write(join(far.env.HOME, '.claude/settings.json'), JSON.stringify({hooks}));

	const flags = [
		'--machine',
		'box',
		'--name',
		'far cart',
		'--worktree',
		'feature/cart',
		'--stop-source',
		'--model',
		'opus',
	];
	const {handoff} = await near.json('fork', 'cart', '--notes', 'Mind the $(tax).', ...flags);
	expect(handoff).toMatchObject({state: 'pending', sentTo: {machine: 'box', session: null}});
	await near.handoff(handoff.id, ({carrying}) => carrying === 'waiting for the new session on box');
	cutter.takeDown();
	await near.handoff(handoff.id, ({failure, state}) => failure?.includes('box') && state === 'ready');
	far.write(gate, '');
	const arrived = await far.handoff(handoff.id, 'consumed');
	expect((await near.session('cart')).status).toBe('idle');
	cutter.reset();
	await near.handoff(
		handoff.id,
		({state, failure, sourceStop}) => state === 'consumed' && !failure && sourceStop === 'stopped',
	);

	expect(far.read(arrived.path)).toContain('Mind the $(tax).');
	expect(await branchesOf(far)).toEqual(['feature/cart', 'main']);
	const receiver = await far.session('far cart');
	expect(receiver).toMatchObject({
		permissionMode: 'plan',
		claudeArgs: ['--model', 'opus', '--disallowedTools=WebFetch'],
	});
	expect((await firstRequestOn(far, arrived.path)).tools).not.toContain('WebFetch');
	expect((await near.forkline(['list', '--all'])).stdout).toContain('box:far cart');
	expect((await far.forkline(['list'])).stdout).toMatch(/from \S+:cart/);
});

test('a line goes to one far machine, on to another, and stays there', async () => {
	const near = await startApp({host: 'tmux'});
	const [box, lab] = [await addFar(near, 'box'), await addFar(near, 'lab')];
	const listLines = addQuickAgent(lab);
	near.model.on('Keep it small', {text: 'The walrus approves.'});
	await addEndedSession(near, 'cart', 'Keep it small.');
	await near.commit('tax.js', 'export const tax = 0;\n');
	await near.json('fork', 'cart', '--task', 'one', '--machine', 'box', '--no-model', '--wait');
	await box.session('one', 'idle');

	const two = await near.json('fork', 'box:one', '--task', 'two', '--wait');
	expect(two).toMatchObject({handoff: {machine: 'box', state: 'consumed'}, session: {machine: 'box', name: 'two'}});
	expect(two.session.cwd).toBe(`${box.project}.worktrees/one`);
	await box.session('two', 'idle');
	const three = await near.json('fork', 'box:two', '--task', 'three', '--machine', 'lab', ...quickly);
	expect(three).toMatchObject({handoff: {machine: 'box', state: 'consumed'}, session: {machine: 'lab'}});
	expect(lab.read(join(three.session.cwd, 'tax.js'))).toContain('tax');
	expect(lab.read((await lab.handoffs())[0].path)).toContain('Keep it small.');
	expect((await near.handoffs()).map(({task}) => task)).toEqual(['one']);
	for (const scope of [[], ['--line', 'three']])
		expect((await lab.json('search', 'walrus', ...scope)).matches).toMatchObject([{text: 'The walrus approves.'}]);
	expect((await lab.json('read', 'cart')).turns.map(({text}) => text)).toContain('The walrus approves.');

	// An open adds a receiver each time, and a retry never does.
	const {stdout} = await near.forkline(['retry', `box:${three.handoff.id}`, '--wait']);
	expect(stdout.split('\n')).toEqual([
		`Handoff three (box:${three.handoff.id}): consumed`,
		`Document lab:${(await lab.handoffs())[0].path}`,
		`Worktree lab:${three.session.cwd}, on the branch three`,
		`Receiver lab:three (lab:${three.session.id}): first line delivered (only the hook saw it)`,
	]);
	const again = await near.json(
		'open',
		'box:three',
		'--machine',
		'lab',
		'--agent',
		'quick',
		'--name',
		'more',
		'--wait',
	);
	expect(again.session).toMatchObject({name: 'more', cwd: three.session.cwd});
	await near.json('open', 'lab:three', '--agent', 'quick', '--wait');
	expect(listLines()).toHaveLength(3);
	expect(await branchesOf(lab)).toEqual(['main', 'three']);
});

test('a document can be given, edited, kept for later, and written again', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near, 'box');
	addQuickAgent(far);
	addQuickAgent(near);
	for (const world of [near, far])
		world.env.EDITOR = world.write(join(world.root, 'bin/edit'), '#!/bin/sh\necho "Edited by hand." >> "$1"\n', {
			mode: 0o755,
		});
	await connect(near, far, 'box');
	await addEndedSession(near, 'cart', 'Use whole cents.');
	const toBox = ['fork', 'cart', '--machine', 'box', '--agent', 'quick', '--wait'];

	const file = near.write(join(near.root, 'plan.md'), sampleDocument);
	const given = await near.json(...toBox, '--from', file);
	const [arrived] = await far.handoffs();
	expect(far.read(arrived.path)).toBe(sampleDocument);
	expect(far.read(join(arrived.path, '../words.md'))).toContain('Use whole cents.');
	expect(await statusOf(far, arrived, given.session.cwd)).toMatchObject({verdict: 'untrusted'});

	const kept = await near.json(...toBox, '--task', 'kept', '--edit', '--no-open');
	expect(kept).toMatchObject({handoff: {state: 'ready'}, session: null});
	expect(far.read((await far.handoff(kept.handoff.id, 'ready')).path)).toContain('Edited by hand.');
	expect((await near.json('open', 'kept', '--wait')).session).toMatchObject({machine: 'box', agent: 'quick'});
	near.write(kept.handoff.path, 'Changed since.', {flag: 'a'});
	expect((await near.refusal('open', 'kept', '--machine', 'box')).hint).toContain(`open box:${kept.handoff.id}`);

	near.model.on(scribeMark, {status: 400, error: 'out of quota'});
	const failure = await near.refusal(...toBox, '--task', 'second-try');
	expect(failure).toMatchObject({code: 'handoff-failed', hint: expect.stringContaining('--no-model')});
	expect((await near.json('retry', 'second-try', '--no-model', '--wait')).handoff.state).toBe('consumed');

	await addEndedSession(far, 'afar');
	const command = [process.execPath, near.cli, 'fork', 'box:afar', '--machine', 'here', '--edit', ...quickly];
	await (await near.terminal(['sh', '-c', '"$@"; sleep 60', 'sh', ...command])).sees('first line delivered');
	expect(near.read((await near.handoffs()).at(-1).path)).toContain('Edited by hand.');

	// Each side puts its own copy away.
	await near.json('archive', 'kept');
	await near.json('prune', '--yes');
	expect(existsSync(kept.handoff.path)).toBe(false);
	const copy = await far.handoff(kept.handoff.id, 'consumed');
	await far.json('archive', 'kept');
	await far.json('prune', '--yes');
	expect([existsSync(copy.path), (await branchesOf(far)).includes('kept')]).toEqual([false, true]);
	for (const world of [near, far])
		expect((await world.forkline(['doctor'])).stdout).not.toMatch(/lost the record|damaged/);
});

test('a handoff that comes unasked starts nothing until someone there wants it', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near, 'box');
	await connect(far, near, 'laptop');
	await far.json('machine', 'add', 'laptop', 'laptop', '--path', near.project);
	await addEndedSession(near, 'cart');
	await near.commit('tax.js', 'export const tax = 0;\n');
	const objects = await far.git('count-objects', '-v');
	const push = task => [
		'fork',
		'cart',
		'--task',
		task,
		'--machine',
		'box',
		'--no-model',
		'--permission-mode',
		'acceptEdits',
	];

	expect(await near.refusal(...push('one'), '--wait')).toMatchObject({
		code: 'held',
		hint: expect.stringContaining('--machine here'),
	});
	expect((await near.forkline(push('two'))).stderr).toContain('keeps the handoff as untrusted');
	const [one, two] = await far.handoffs();
	expect(await statusOf(far, one)).toMatchObject({verdict: 'untrusted'});
	expect([await branchesOf(far), await far.sessions(), await far.git('count-objects', '-v')]).toEqual([
		['main'],
		[],
		objects,
	]);

	const opened = await far.json('open', 'one', '--wait');
	expect(opened.session).toMatchObject({cwd: `${far.project}.worktrees/one`, claudeArgs: []});
	expect((await far.model.received(firstLineMark)).all).toContain('without this one having asked');
	await near.handoff(one.id, ({state, failure}) => state === 'consumed' && !failure);

	const pulled = await far.json('open', 'laptop:two', '--machine', 'here', '--wait');
	expect(await statusOf(far, two, pulled.session.cwd)).toMatchObject({verdict: 'fresh'});
	await eventually(async () => (await near.handoffs()).every(({state, failure}) => state === 'consumed' && !failure));
});
