// Forkline's git does what the user's own would, with their settings and their names.
import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {removableWorktree} from '../../../source/features/worktrees/remove.js';
import {findDefaultBranch} from '../../../source/git/branches.js';
import {readIdentity} from '../../../source/git/identity.js';
import {makeWorktree} from '../../git/repository.js';
import {ensureProgram, which} from '../../support/programs.js';
import {makeShop, write} from './shop.js';

afterEach(() => vi.unstubAllEnvs());

/** A worktree and its base, which have changed the same line. */
async function makeClash() {
	const shop = makeShop();
	const {path} = await makeWorktree(shop.top, 'spike');
	shop.commitIn(path, 'cart.js', 'theirs\n');
	shop.commitIn(shop.top, 'cart.js', 'ours\n');
	return {...shop, path, read: file => readFileSync(join(shop.top, file), 'utf8')};
}

function addDriver({top, git, commitIn}, script, path = 'tools/join.sh') {
	if (path.startsWith('tools')) commitIn(top, path, script);
	else write(top, path, script);
	commitIn(top, '.gitattributes', 'cart.js merge=join\n');
	git('config', 'merge.join.driver', `sh ${path} %A %B`);
}

test.each([
	['tools/join.sh', false],
	['node_modules/.bin/join', true],
])('a merge driver at %s is run once, by the real merge (squash: %s)', async (script, squash) => {
	const shop = await makeClash();
	addDriver(shop, `cat "$2" >> "$1"; echo ran >> '${shop.home}/runs'`, script);
	expect(await shop.land('spike', {squash})).toMatchObject({removed: true});
	expect([shop.read('cart.js'), shop.read('../runs')]).toEqual(['ours\ntheirs\n', 'ran\n']);
});

test('a git that has no `merge-tree --write-tree` lands it too', async () => {
	const shop = await makeClash();
	const script = `#!/bin/sh\ncase "$*" in *--write-tree*) exit 129;; esac\nexec '${which('git')}' "$@"\n`;
	write(shop.home, 'bin/git', script, {mode: 0o755});
	vi.stubEnv('PATH', `${shop.home}/bin:${process.env.PATH}`);
	await expect(shop.land('spike')).rejects.toMatchObject({code: 'conflict'});
	addDriver(shop, 'cat "$2" >> "$1"');
	await shop.land('spike');
	expect(shop.read('cart.js')).toBe('ours\ntheirs\n');
});

test("a merge is taken back though an editor's `git status` holds the index just then", async () => {
	const shop = await makeClash();
	addDriver(shop, 'exit 1');
	const [git, lock, met] = [which('git'), join(shop.top, '.git/index.lock'), join(shop.home, 'met')];
	const whileLocked = `touch '${met}' '${lock}'; '${git}' "$@"; code=$?; rm '${lock}'; exit $code`;
	const script = `#!/bin/sh\ncase "$*" in *reset*) [ -e '${met}' ] || { ${whileLocked}; };; esac\nexec '${git}' "$@"\n`;
	write(shop.home, 'bin/git', script, {mode: 0o755});
	vi.stubEnv('PATH', `${shop.home}/bin:${process.env.PATH}`);
	const before = shop.describeAll();
	await expect(shop.land('spike')).rejects.toMatchObject({code: 'conflict'});
	expect([existsSync(met), shop.describeAll()]).toEqual([true, before]);
});

test.each([false, true])('a conflict of the real merge is named and taken back (squash: %s)', async squash => {
	const shop = await makeClash();
	addDriver(shop, 'exit 1');
	const before = shop.describeAll();
	const conflict = {code: 'conflict', message: expect.stringMatching(/in 1 file, so nothing was changed:\s+cart.js/)};
	await expect(shop.land('spike', {squash})).rejects.toMatchObject(conflict);
	expect(shop.describeAll()).toEqual(before);
});

test('a hook that refuses what a driver has merged leaves no stash', async () => {
	const shop = await makeClash();
	addDriver(shop, 'cat "$2" >> "$1"');
	shop.hook('pre-merge-commit', 'exit 1');
	const before = shop.describeAll();
	await expect(shop.land('spike')).rejects.toMatchObject({code: 'land-failed'});
	expect(shop.describeAll()).toEqual(before);
});

test.each([
	['branch.main.mergeOptions', '-X theirs', 'theirs\n'],
	['merge.default', 'union', 'ours\ntheirs\n'],
])('%s = %s decides', async (name, value, merged) => {
	const {git, land, read} = await makeClash();
	git('config', name, value);
	await land('spike');
	expect(read('cart.js')).toBe(merged);
});

test("the base's attributes decide", async () => {
	const {top, commitIn, land, read} = await makeClash();
	commitIn(top, '.gitattributes', 'cart.js merge=union\n');
	await land('spike');
	expect(read('cart.js')).toBe('ours\ntheirs\n');
});

test('a resolution that rerere stages is committed', async () => {
	const {top, git, land, read} = await makeClash();
	git('config', 'rerere.enabled', 'true');
	git('config', 'rerere.autoUpdate', 'true');
	expect(() => git('merge', 'spike')).toThrow();
	write(top, 'cart.js', 'resolved\n');
	git('commit', '--all', '--no-edit');
	git('reset', '--hard', 'HEAD~');
	await land('spike');
	expect([read('cart.js'), git('log', '-1', '--format=%B')]).toEqual(['resolved\n', "Merge branch 'spike'"]);
});

test("git words the merge, and a base that is checked out nowhere has the checkout's hooks", async () => {
	const {top, git, commitIn, land} = makeShop();
	git('switch', '--create', 'release');
	const {path} = await makeWorktree(top, 'spike');
	commitIn(path, 'a.js', '');
	commitIn(top, 'b.js', '');
	git('switch', 'main');
	write(top, 'build/hooks/commit-msg', '#!/bin/sh\nprintf "\\nChecked\\n" >> "$1"', {mode: 0o755});
	git('config', 'core.hooksPath', 'build/hooks');
	await land('spike');
	expect(git('log', '-1', '--format=%B', 'release')).toMatch(/^Merge branch 'spike' into release\s+Checked$/);
});

test("filters run in the user's locale", async () => {
	const {project, home, top, git, commitIn} = makeShop();
	commitIn(top, '.gitattributes', 'cart.js filter=note\n');
	const {path} = await makeWorktree(top, 'spike');
	git('config', 'filter.note.clean', `echo "$LC_ALL" > '${home}/locale'; cat`);
	vi.stubEnv('LC_ALL', 'C.UTF-8');
	write(path, 'cart.js', 'one\ntwo\nthree\n');
	await removableWorktree(project, 'spike');
	expect(readFileSync(join(home, 'locale'), 'utf8')).toBe('C.UTF-8\n');
});

test('a remote and a default branch may have any name', async () => {
	const {project, home, top, git, commitIn} = makeShop();
	git('branch', '--move', 'stable');
	git('config', 'init.defaultBranch', 'stable');
	expect(await findDefaultBranch(top)).toBe('stable');
	git('clone', '--bare', top, join(home, 'hub.git'));
	git('remote', 'add', 'hub', join(home, 'hub.git'));
	expect((await readIdentity(top)).origin).toMatch(/^\w{16}$/);

	const {path} = await makeWorktree(top, 'spike');
	commitIn(path, 'a.js', '');
	git('push', 'hub', 'spike:stable', 'spike:theirs', 'spike:next');
	expect(await removableWorktree(project, 'spike')).toMatchObject({path});
	expect(existsSync(join((await makeWorktree(top, 'theirs')).path, 'a.js'))).toBe(true);
	expect(git('rev-parse', '--abbrev-ref', 'theirs@{upstream}')).toBe('hub/theirs');
	git('remote', 'set-head', 'hub', 'next');
	expect(await findDefaultBranch(top)).toBe('next');
});

test('an unlocked git-crypt repository gets a worktree, which lands', async () => {
	ensureProgram('git-crypt');
	const {home, top, git, hook, commitIn, land} = makeShop();
	git('crypt', 'init');
	commitIn(top, '.gitattributes', '*.secret filter=git-crypt diff=git-crypt\n');
	commitIn(top, 'api.secret', 'plum\n');
	hook('post-checkout', `echo "$1 $3 $(cat api.secret)" > '${home}/checked-out'`);
	const {path} = await makeWorktree(top, 'spike');
	expect(readFileSync(join(home, 'checked-out'), 'utf8')).toMatch(/^0+ 1 plum\n$/);
	commitIn(path, 'api.secret', 'quince\n');
	expect(git('cat-file', 'blob', 'spike:api.secret')).toContain('GITCRYPT');
	commitIn(top, 'other.js', '');
	git('switch', '--create', 'elsewhere');
	expect(await land('spike')).toMatchObject({removed: true});
	git('switch', 'main');
	expect(readFileSync(join(top, 'api.secret'), 'utf8')).toBe('quince\n');
});

test('a git-crypt key that was made in a worktree stops its removal', async () => {
	ensureProgram('git-crypt');
	const {project, top, git} = makeShop();
	const {path} = await makeWorktree(top, 'spike');
	git('-C', path, 'crypt', 'init');
	await expect(removableWorktree(project, 'spike')).rejects.toThrow('git-crypt key');
	rmSync(join(top, '.git/worktrees/spike/git-crypt'), {recursive: true});
	expect(await removableWorktree(project, 'spike')).toMatchObject({path});
});
