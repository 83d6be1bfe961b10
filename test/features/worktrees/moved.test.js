import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';

test('after a move, commands say so, and a repair brings back handoffs and worktrees', async () => {
	const app = await startApp({folder: 'code/shop'});
	await app.git('worktree', 'add', '-b', 'spike', '../shop.worktrees/spike');
	const {handoff} = await app.json('handoff', 'write', 'Round half up.');
	renameSync(join(app.env.HOME, 'code'), join(app.env.HOME, 'work'));
	const cwd = join(app.env.HOME, 'work/shop');
	const inWorktree = {cwd: `${cwd}.worktrees/spike`};

	const moved = `seems to have moved from ${app.project}`;
	expect((await app.forkline(['handoffs'], {cwd})).stdout).toMatch(new RegExp(`${moved}.*doctor --repair`));
	expect((await app.forkline(['messages'], inWorktree)).stderr).toContain(moved);
	expect(await app.refusal('open', handoff.id, {cwd})).toMatchObject({
		code: 'not-found',
		message: expect.stringContaining(moved),
	});
	await app.json('doctor', '--repair', {cwd});
	expect(await app.forkline(['handoffs'], inWorktree)).toMatchObject({
		stdout: expect.stringContaining(handoff.id),
		stderr: '',
	});
});
