import {existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {withWorktree} from '../../source/git/make-worktree.js';
import {findUnsavedFiles, findWorkInGit} from '../../source/git/unsaved-work.js';
import {readBaseBranch, removeWorktree} from '../../source/git/worktrees.js';
import {makeRepository, makeWorktree} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

const describeAll = ({home, top, git}) => [
	git('for-each-ref'),
	git('worktree', 'list', '--porcelain'),
	git('config', '--local', '--list'),
	readdirSync(home),
	readdirSync(join(top, '.git')),
];

const refuse = () => Promise.reject(new Error('refused'));

test('whatever fails, the repository is left as it was', async () => {
	const shop = makeRepository();
	const {top, git, commit, write} = shop;
	commit('a.js');
	git('branch', 'older');
	git('remote', 'add', 'origin', top);
	git('update-ref', 'refs/remotes/origin/theirs', 'HEAD');
	git('pack-refs');
	async function expectNothingLeft(cause, use = () => undefined) {
		const before = describeAll(shop);
		for (const branch of ['new/one', 'older', 'theirs']) {
			await expect(withWorktree({root: top, cwd: top, branch}, use)).rejects.toThrow(cause);
			expect(describeAll(shop)).toEqual(before);
		}
	}
	await expectNothingLeft('refused', refuse);
	const hook = join(top, '.git/hooks/post-checkout');
	writeFileSync(hook, '#!/bin/sh\ntouch junk; exit 3\n', {mode: 0o755});
	await expectNothingLeft('exited with code 3');
	writeFileSync(hook, '#!/bin/sh\nkill -KILL $PPID\n');
	await expectNothingLeft('git worktree add failed');
	rmSync(hook);
	write('.git/info/attributes', '*.js filter=broken\n');
	git('config', 'filter.broken.smudge', 'false');
	git('config', 'filter.broken.required', 'true');
	await expectNothingLeft('smudge');
});

test('a worktree that was there before outlasts a failure, and work starts in the same subfolder', async () => {
	const {top, commit} = makeRepository();
	for (const folder of ['apps/web', 'untracked']) mkdirSync(join(top, folder), {recursive: true});
	commit('apps/web/a.js');
	const {path, cwd} = await makeWorktree(top, 'spike', {cwd: join(top, 'apps/web')});
	expect(cwd).toBe(join(path, 'apps/web'));
	await expect(withWorktree({root: top, cwd: top, branch: 'spike'}, refuse)).rejects.toThrow('refused');
	expect(existsSync(cwd)).toBe(true);
	expect((await makeWorktree(top, 'spike', {cwd: join(top, 'untracked')})).cwd).toBe(path);
});

test('a deleted worktree is made again, and those that are only away stay', async () => {
	const shop = makeRepository();
	const {home, top, git, commit} = shop;
	commit('a.js');
	const folders = {away: 'disk/away', locked: 'locked', own: 'own'};
	for (const [branch, folder] of Object.entries(folders)) git('worktree', 'add', '-b', branch, join(home, folder));
	git('worktree', 'lock', join(home, 'locked'));
	const {path} = await makeWorktree(top, 'spike');
	renameSync(join(home, 'disk'), join(home, 'unmounted'));
	for (const folder of [path, join(home, 'locked'), join(home, 'own')]) rmSync(folder, {recursive: true});
	git('switch', '-c', 'other');

	await expect(withWorktree({root: top, cwd: top, branch: 'spike'}, refuse)).rejects.toThrow('refused');
	expect((await makeWorktree(top, 'spike')).path).toBe(path);
	expect(readBaseBranch(path)).toBe('main');
	expect(existsSync(join((await makeWorktree(top, 'own')).path, 'a.js'))).toBe(true);
	for (const branch of ['away', 'locked']) {
		await expect(makeWorktree(top, branch)).rejects.toMatchObject({code: 'worktree-away'});
	}
	renameSync(join(home, 'unmounted'), join(home, 'disk'));
	expect(git('-C', join(home, 'disk/away'), 'branch', '--show-current')).toBe('away');
});

test('a dirty submodule is not copied, and a worktree goes only if its submodule holds no work', async () => {
	const library = makeRepository();
	library.commit('lib.js');
	const shop = makeRepository();
	const {top, git, commit, write} = shop;
	const submodule = (folder, ...args) => git('-C', folder, '-c', 'protocol.file.allow=always', 'submodule', ...args);
	submodule(top, 'add', library.top, 'vendor/lib');
	commit('a.js');
	write('vendor/lib/lib.js', 'changed');
	const before = describeAll(shop);
	await expect(makeWorktree(top, 'spike', {withChanges: true})).rejects.toMatchObject({code: 'dirty-submodule'});
	expect(describeAll(shop)).toEqual(before);

	const {path} = await makeWorktree(top, 'spike');
	submodule(path, 'update', '--init');
	const inside = (...args) => git('-C', join(path, 'vendor/lib'), ...args);
	writeFileSync(join(path, 'vendor/lib/lib.js'), 'mine');
	expect((await findUnsavedFiles(path)).uncommitted).toContain('vendor/lib/lib.js');
	inside('stash');
	expect((await findWorkInGit(path)).work).toBe('holds the submodule lib, with a stash');
	inside('stash', 'drop');
	inside('switch', '-c', 'mine');
	inside('commit', '--allow-empty', '-m', 'Mine');
	submodule(path, 'deinit', '--force', '--all');
	expect((await findWorkInGit(path)).work).toMatch(/not pushed: \w+ Mine/);
	submodule(path, 'update', '--init');
	inside('push', 'origin', 'mine');
	expect(await findWorkInGit(path)).toBeUndefined();
	writeFileSync(join(top, '.git/worktrees/spike/modules/vendor/lib/info/exclude'), 'build/\n');
	mkdirSync(join(path, 'vendor/lib/build'));
	writeFileSync(join(path, 'vendor/lib/build/.env'), 'A=1');
	expect(await findUnsavedFiles(path)).toEqual({
		uncommitted: [],
		irreplaceable: ['vendor/lib/build/.env'],
		ignored: ['vendor/lib/build/'],
	});
	await removeWorktree(top, path);
	expect(existsSync(path)).toBe(false);
});

test("the user's hook may abbreviate git's options", async () => {
	const {top, commit} = makeRepository();
	commit('a.js');
	writeFileSync(join(top, '.git/hooks/post-checkout'), '#!/bin/sh\ngit branch --show-cur > seen\n', {mode: 0o755});
	const {path} = await makeWorktree(top, 'spike', {});
	expect(readFileSync(join(path, 'seen'), 'utf8')).toBe('spike\n');
});

test("the user's GIT_ settings reach git, and its hooks", async () => {
	const {home, top, commit} = makeRepository();
	commit('a.js');
	mkdirSync(join(home, 'hooks'));
	const report = 'echo "$GIT_SSH_COMMAND $GIT_LFS_SKIP_SMUDGE $(git config core.pager) $(git config my.key)" > seen';
	writeFileSync(join(home, 'hooks/post-checkout'), `#!/bin/sh\n${report}\n`, {mode: 0o755});
	writeFileSync(join(home, 'work-config'), `[core]\nhooksPath = ${home}/hooks\n`);
	const env = {
		GIT_CONFIG_GLOBAL: join(home, 'work-config'),
		GIT_SSH_COMMAND: 'ssh -i work',
		GIT_LFS_SKIP_SMUDGE: '1',
		GIT_CONFIG_COUNT: '1',
		GIT_CONFIG_KEY_0: 'core.pager',
		GIT_CONFIG_VALUE_0: 'cat',
		GIT_CONFIG_PARAMETERS: "'my.key=mine'",
		GIT_LITERAL_PATHSPECS: '1',
	};
	for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
	const {path} = await makeWorktree(top, 'spike', {withChanges: true});
	expect(readFileSync(join(path, 'seen'), 'utf8')).toBe('ssh -i work 1 cat mine\n');
});
