// Through real OpenSSH, a fork with uncommitted work goes to a second home and comes back.
import {chmodSync, existsSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect} from 'vitest';
import {startApp} from './app.js';
import {describeChanges, describeCheckout, firstRequestOn, listFirstLines} from './carry.js';
import {addFar} from './far.js';
import {callIn, forklineTool} from './script.js';

const rule = 'Never round a refund up, whatever happens.';
const picture = Buffer.from([0, 255, 13, 10, 0, 128]);

/** A commit that the far side lacks, each kind of uncommitted work, and a file that git ignores. */
async function workOn(app) {
	await app.commit('.gitignore', '.env\n');
	await app.commit('old.js', 'export const old = 1;\n');
	await app.commit('run.sh', 'echo run\n');
	app.write('.env', 'the ignored file\n');
	app.write('cart.js', 'export const total = items => items.length; // staged\n');
	await app.git('add', 'cart.js');
	app.write('cart.js', 'export const total = items => items.length; // and then changed\n');
	app.write('new folder/prix été.bin', picture);
	rmSync(join(app.project, 'old.js'));
	chmodSync(join(app.project, 'run.sh'), 0o755);
	symlinkSync('cart.js', join(app.project, 'link.js'));
}

function expectSameFiles(folder) {
	expect(readFileSync(join(folder, 'new folder/prix été.bin'))).toEqual(picture);
	expect(readlinkSync(join(folder, 'link.js'))).toBe('cart.js');
	expect(statSync(join(folder, 'run.sh')).mode & 0o100).toBe(0o100);
	expect(existsSync(join(folder, '.env'))).toBe(false);
}

/** Only the fork's own branch is new. */
async function expectUntouched(world, before, branch) {
	const after = await describeCheckout(world);
	const references = after.references.filter(line => !line.startsWith(`refs/heads/${branch} `));
	expect({...after, references}).toEqual(before);
	expect(after.references).toHaveLength(references.length + 1);
}

/** `cli` is the Forkline that both machines run. By default it is this checkout's. */
export async function carryThereAndBack(cli) {
	const near = await startApp({host: 'tmux', cli});
	const far = await addFar(near, 'box', {folder: 'store'});
	await workOn(near);
	near.model.on(rule, {text: 'We settled on a ledger of credit notes.'});
	const source = await near.start('checkout', rule);
	const [nearBefore, farBefore] = [await describeCheckout(near), await describeCheckout(far)];

	const flags = ['--with-changes', '--wait'];
	const there = await near.json('fork', 'checkout', '--goal', 'add refunds', '--machine', 'box', ...flags);
	const worktree = `${far.project}.worktrees/add-refunds`;
	expect(there.session).toMatchObject({machine: 'box', name: 'add-refunds', cwd: worktree});
	expect(there.handoff).toMatchObject({state: 'consumed', sentTo: {machine: 'box', session: there.session.id}});
	expect(await describeChanges(far, worktree)).toEqual(await describeChanges(near));
	expectSameFiles(worktree);
	expect(await describeCheckout(near)).toEqual(nearBefore);
	await expectUntouched(far, farBefore, 'add-refunds');

	const [arrived] = await far.handoffs();
	expect(arrived).toMatchObject({id: there.handoff.id, state: 'consumed', cameFrom: {session: source.id}});
	for (const name of ['HANDOFF.md', 'handoff.json', 'words.md', 'conversation.md'])
		expect(far.read(join(dirname(arrived.path), name))).toBe(near.read(join(dirname(there.handoff.path), name)));
	const {all: told} = await firstRequestOn(far, arrived.path);
	expect(told).toMatch(/verdict.*\bfresh\b/i);
	expect(told).toContain(`where the project was at "${near.project}"`);
	expect(told).toContain(`Here it is at "${far.project}", in its worktree "${worktree}"`);
	const receiver = await far.session('add-refunds', 'idle');
	expect(receiver.source).toMatchObject({session: source.id, via: 'handoff', name: 'checkout'});

	far.write(join(worktree, 'refund.js'), 'export const refund = Math.floor;\n');
	await far.git('-C', worktree, 'add', 'refund.js');
	await far.git('-C', worktree, 'commit', '-m', 'Add refunds', '--', 'refund.js');
	const back = await near.json('fork', 'box:add-refunds', '--goal', 'test refunds', '--machine', 'here', ...flags);
	const home = `${near.project}.worktrees/test-refunds`;
	expect(back.session).toMatchObject({machine: null, cwd: home, source: {machine: 'box', session: receiver.id}});
	expect(back.handoff).toMatchObject({state: 'consumed', previous: there.handoff.id});
	expect(await describeChanges(near, home)).toEqual(await describeChanges(far, worktree));
	expectSameFiles(home);
	await expectUntouched(near, nearBefore, 'test-refunds');
	expect(near.read(back.handoff.path)).toContain(rule);
	expect((await firstRequestOn(near, back.handoff.path)).all).toMatch(/verdict.*\bfresh\b/i);
	expect((await far.handoffs()).at(-1)).toMatchObject({state: 'consumed', sentTo: {session: back.session.id}});
	expect([listFirstLines(near).length, listFirstLines(far).length]).toEqual([1, 1]);

	// Each machine reaches what was said on the other.
	await near.session('test-refunds', 'idle');
	const line = await callIn(near, 'test-refunds', forklineTool('recall'));
	expect(line).toMatch(/test-refunds.*add-refunds \(\w+\): 1 turn.*checkout \(\w+\): 1 turn/s);
	const {matches} = await far.json('search', 'ledger', 'credit', '--line', 'add-refunds');
	expect(matches).toMatchObject([{session: source.id, text: expect.stringContaining('credit notes')}]);
	return {near, far};
}
