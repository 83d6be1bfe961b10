import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {landWorktree, planLanding} from '../../../source/features/landing/merge.js';
import {removableWorktree} from '../../../source/features/worktrees/remove.js';
import {makeWorktree} from '../../git/repository.js';
import {makeShop, write} from './shop.js';

afterEach(() => vi.unstubAllEnvs());

/** A worktree with two commits, whose base has moved on. */
async function makeSpike() {
	const shop = makeShop();
	const {path} = await makeWorktree(shop.top, 'spike');
	shop.commitIn(path, 'cart.js', 'ONE\ntwo\nthree\n', 'Shout');
	shop.commitIn(path, 'new/修 tax.js', 'tax\n', 'Add the tax');
	shop.commitIn(shop.top, 'other.js', 'other\n');
	return {...shop, path};
}

const refusal = (code, words) => ({code, message: expect.stringContaining(words)});

test('a plan changes nothing, holds only until something moves, and is then merged', async () => {
	const {project, top, path, git, commitIn, describeAll, land} = await makeSpike();
	const before = describeAll();
	const plan = await planLanding(project, 'spike', false);
	expect(plan).toMatchObject({base: 'main', checkout: top, conflicts: []});
	expect(plan.commits.join()).toMatch(/Add the tax,\w+ Shout/);
	expect(plan.files).toEqual([
		{status: 'M', path: 'cart.js'},
		{status: 'A', path: 'new/修 tax.js'},
	]);
	expect(describeAll()).toEqual(before);

	commitIn(top, 'later.js', 'later\n');
	const stale = landWorktree(project, {path, stamp: plan.stamp, squash: false, keep: false});
	await expect(stale).rejects.toMatchObject({code: 'plan-changed'});

	write(top, 'notes.txt', 'untracked, and in nobody’s way');
	git('config', 'branch.main.mergeOptions', '--no-commit');
	const landing = await land('spike');
	expect(landing).toMatchObject({commit: git('rev-parse', 'main'), removed: true});
	expect(git('log', '-1', '--format=%s')).toBe("Merge branch 'spike'");
	expect([existsSync(path), git('status', '--porcelain'), git('rev-parse', 'main^2')]).toEqual([
		false,
		'?? notes.txt',
		plan.tip,
	]);
});

test('a squashed branch has nothing to land and can be removed, also after the base has changed its lines', async () => {
	const {project, top, path, git, commitIn, land} = await makeSpike();
	git('config', 'merge.ff', 'false');
	await expect(removableWorktree(project, 'spike')).rejects.toMatchObject(refusal('has-work', 'unmerged'));
	expect(await land('spike', {squash: true, keep: true})).toMatchObject({removed: false, keptBecause: null});
	expect(git('log', '-1', '--format=%B')).toBe('Shout\n\n- Shout\n- Add the tax');
	commitIn(top, 'cart.js', 'One!\ntwo\nthree\n');
	await expect(land('spike')).rejects.toMatchObject({code: 'nothing-to-land'});
	expect(await removableWorktree(project, 'spike')).toMatchObject({path});
	commitIn(path, 'more.js', 'more\n');
	await expect(removableWorktree(project, 'spike')).rejects.toMatchObject(refusal('has-work', 'unmerged'));
});

test('a conflict is named in the plan, and changes nothing', async () => {
	const {project, top, commitIn, describeAll} = await makeSpike();
	commitIn(top, 'cart.js', 'uno\ntwo\nthree\n');
	const before = describeAll();
	expect(await planLanding(project, 'spike', false)).toMatchObject({conflicts: ['cart.js'], tree: null});
	expect(describeAll()).toEqual(before);
});

test('work in the worktree or in the base is refused', async () => {
	const {top, path, git, commitIn, land} = await makeSpike();
	commitIn(path, 'app.local', 'theirs');
	const cases = [
		[path, 'notes.txt', 'has-work'],
		[path, '.env', 'has-work'],
		[top, 'app.local', 'base-has-changes'],
		[top, 'new', 'base-has-changes'],
		[top, 'other.js', 'base-has-changes'],
	];
	for (const [folder, file, code] of cases) {
		write(folder, file, 'mine');
		await expect(land('spike')).rejects.toMatchObject(refusal(code, file));
		expect(readFileSync(join(folder, file), 'utf8')).toBe('mine');
		rmSync(join(folder, file));
	}
	git('checkout', '--', '.');
	const main = await land('main').catch(error => error);
	expect([main.message, main.hint]).toEqual([
		expect.stringContaining('main checkout'),
		expect.not.stringContaining('remove'),
	]);
	write(path, '.env', 'mine');
	expect(await land('spike', {keep: true})).toMatchObject({removed: false});
});

test('a hook that fails leaves the base as it was, even if it has edited a merged file', async () => {
	const {git, hook, describeAll, land} = await makeSpike();
	const before = describeAll();
	hook('pre-merge-commit', 'touch -t 203001010000 cart.js; echo "lint says no"; exit 1');
	await expect(land('spike')).rejects.toMatchObject(refusal('land-failed', 'lint says no'));
	expect(describeAll()).toEqual(before);
	hook('pre-commit', 'echo formatted | tee -a cart.js other.js; git add other.js; exit 1');
	const {hint} = await land('spike', {squash: true}).catch(error => error);
	expect(hint).toContain('git stash list');
	for (const file of ['cart.js', 'other.js']) expect(git('show', `stash:${file}`)).toContain('formatted');
	git('stash', 'drop');
	expect(describeAll()).toEqual(before);
});

test('a base may be checked out nowhere, or in another worktree; work that appears meanwhile stays', async () => {
	const {top, path, git, hook, describeAll, commitIn, land} = await makeSpike();
	git('switch', '--create', 'elsewhere');
	const before = describeAll();
	hook('commit-msg', 'exit 1');
	await expect(land('spike')).rejects.toMatchObject({code: 'land-failed'});
	expect(describeAll()).toEqual(before);
	hook('commit-msg', 'exit 0');
	const landing = await land('spike', {keep: true});
	expect(landing).toMatchObject({commit: git('rev-parse', 'main')});
	expect(describeAll().slice(1)).toEqual(before.slice(1));

	const inner = await makeWorktree(top, 'inner', {cwd: path});
	commitIn(inner.path, 'inner.js', 'inner\n');
	hook('post-merge', `touch '${inner.path}/late.txt'`);
	expect(await land('inner')).toMatchObject({
		base: 'spike',
		removed: false,
		keptBecause: expect.stringContaining('late.txt'),
	});
	expect([path, top].map(folder => existsSync(join(folder, 'inner.js')))).toEqual([true, false]);
});
