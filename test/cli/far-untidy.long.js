// Awkward names and texts, and machines and worktrees that go away.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {addEndedSession, addQuickAgent} from '../support/carry.js';
import {makeCutter} from '../support/cutter.js';
import {addFar} from '../support/far.js';
import {arrivals} from '../support/script.js';

const awkward = `-x "it's" $(touch made) \`touch made\` café 税`;

test('a path, a name, a goal and a message stay text on another machine', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near, 'box', {folder: awkward});
	const address = `box:${awkward}`;
	const {session} = await near.json('new', '--machine=box', `--name=${awkward}`, '--', `${awkward} first`);
	expect(session).toMatchObject({name: awkward, cwd: far.project});
	await far.model.received(`${awkward} first`);
	await near.json('send', '--wait', '--', address, `${awkward} second`);
	expect(arrivals(await far.model.received(`${awkward} second`))).toEqual([`${awkward} second`]);
	expect((await near.forkline(['read', address])).stdout).toContain(`${awkward} first`);
	await (await near.attach(address)).close();
	await far.session(session.id, 'idle');

	const flags = [`--goal=${awkward}`, `--name=${awkward}`, '--with-changes', '--wait'];
	far.write(awkward, 'Not committed.\n');
	const here = await near.json('fork', address, '--machine=here', ...flags);
	expect(here.session.name).toBe(awkward);
	expect(near.read(here.handoff.path)).toContain('café 税');
	expect(near.read(join(here.session.cwd, awkward))).toBe('Not committed.\n');
	await near.session(here.session.id, 'idle');
	await near.json('rename', '--', address, 'tax: the first');
	const there = await near.json('fork', here.session.id, '--machine=box', ...flags);
	expect(there.session).toMatchObject({name: awkward, cwd: expect.stringContaining(`${far.project}.worktrees/`)});
	await far.model.received(({result}) => result?.includes('floats drifted'));
	expect((await near.forkline(['list', '--all-machines'])).stdout).toContain(`└─${address}`);
	expect((await near.json('diff', address)).machine).toBe('box');
	for (const folder of [near.project, far.project, far.env.HOME, here.session.cwd, there.session.cwd])
		expect(existsSync(join(folder, 'made'))).toBe(false);

	// A local name that reads as a far address is not taken for one.
	await near.json('rename', here.session.id, 'box:tax');
	for (const command of ['stop', 'fork'])
		expect(await near.refusal(command, 'box:tax')).toMatchObject({code: 'ambiguous'});
	expect((await near.json('stop', 'box:tax: the first')).session.id).toBe(session.id);
});

test('a machine that is removed leaves nothing stuck, and can be added again', async () => {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	addQuickAgent(far);
	addQuickAgent(near);
	await far.start('tax');
	await addEndedSession(near, 'cart');
	const keep = ['fork', 'cart', '--machine=box', '--agent=quick', '--no-model', '--no-open', '--wait'];
	for (const task of ['one', 'two']) await near.json(...keep, `--task=${task}`);
	cutter.takeDown();
	await near.refusal('send', 'box:tax', 'Kept.');
	const [message] = await near.messages();

	const {stderr} = await near.forkline(['machine', 'remove', 'box']);
	for (const what of ['handoff one', 'handoff two', `message ${message.id}`]) expect(stderr).toContain(what);
	expect(await near.refusal('retry', 'one')).toMatchObject({message: '"one" needs box, which was removed'});
	expect((await near.json('open', 'one', '--wait')).session).toMatchObject({machine: null, cwd: near.project});
	expect((await near.forkline(['list'])).stdout.match(/handed off/g)).toHaveLength(1);

	cutter.reset();
	await near.json('machine', 'add', 'box', 'box', '--path', far.project);
	expect((await near.json('retry', message.id, '--wait')).message.state).toBe('delivered');
	const {session} = await near.json('retry', 'two', '--wait');
	expect(session).toMatchObject({machine: 'box', name: 'two'});

	// The receiver's worktree is landed there, and the line still comes back.
	far.write(join(session.cwd, 'vat.js'), 'export const vat = 19;\n');
	await far.git('-C', session.cwd, 'add', 'vat.js');
	await far.git('-C', session.cwd, 'commit', '-m', 'Add the rate');
	await far.json('stop', 'two');
	await far.json('worktree', 'land', 'two', '--yes');
	const reopened = await near.json('open', 'box:two', '--name=after', '--wait');
	expect(reopened.session.cwd).toBe(far.project);
	await far.json('worktree', 'remove', 'one', '--yes');
	const {stdout} = await near.forkline(['open', 'box:one', '--name=later', '--wait']);
	expect(stdout).toMatch(/^Document .*\nReceiver box:later/m);
	await far.session('after', 'idle');
	const back = await near.json('fork', 'box:after', '--machine=here', '--no-model', '--agent=quick', '--wait');
	expect(near.read(join(back.session.cwd, 'vat.js'))).toContain('19');
});

test('a line comes back from a far worktree that has been removed', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near, 'box');
	addQuickAgent(near);
	addQuickAgent(far);
	await near.git('checkout', '-b', 'feature');
	await addEndedSession(near, 'cart');
	await near.commit('tax.js', 'export const tax = 0;\n');
	const {session} = await near.json('fork', 'cart', '--machine=box', '--no-model', '--task=tax', '--wait');
	await far.session('tax', 'idle');
	await near.json('stop', 'box:tax');
	await far.git('worktree', 'remove', '--force', session.cwd);

	expect(await near.refusal('resume', 'box:tax')).toMatchObject({code: 'folder-gone'});
	expect((await near.refusal('diff', 'box:tax')).message).toContain('folder is gone');
	expect((await near.json('open', 'box:tax', '--name=again', '--wait')).session.cwd).toBe(far.project);
	const {all: told} = await far.model.received(({all}) => all.includes('check that this checkout has it'));
	expect(told).toMatch(/verdict.*conflict/);
	expect(told).not.toContain('came along');
	const back = await near.json('fork', 'box:tax', '--machine=here', '--no-model', '--agent=quick', '--wait');
	expect(near.read(join(back.session.cwd, 'tax.js'))).toContain('tax');
});
