import {readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {branchExists, findDefaultBranch, hasRemote, headCommit, isValidBranchName} from '../../source/git/branches.js';
import {readBranchContents, readWorktreeContents} from '../../source/git/contents.js';
import {readBranchPatch, readUncommittedPatch} from '../../source/git/diff.js';
import {readGitVersion} from '../../source/git/git.js';
import * as history from '../../source/git/history.js';
import {tryTakeSnapshot} from '../../source/git/snapshot.js';
import {findUnsavedFiles} from '../../source/git/unsaved-work.js';
import {listWorktrees, removeWorktree} from '../../source/git/worktrees.js';
import {scratchFolder} from '../support/scratch.js';
import {makeRepository, makeWorktree} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

const foreignCommit = '1234567890'.repeat(4);

const expectFailure = (answer, reason) =>
	expect(answer).rejects.toMatchObject({code: 'git-failed', message: expect.stringMatching(reason)});

test('outside git, the answer is no, even with git missing', async () => {
	const folder = scratchFolder();
	vi.stubEnv('PATH', folder);
	expect(await tryTakeSnapshot(folder)).toEqual({ok: true, value: undefined});
	expect(await headCommit(folder)).toBeUndefined();
	expect(await findDefaultBranch(folder)).toBeUndefined();
	expect(await hasRemote(folder)).toBe(false);
	expect(await listWorktrees(folder)).toEqual([]);
	expect(await history.readBlobIds(join(folder, 'plan.md'))).toEqual({});
});

test('a repository with no commits is empty, not broken', async () => {
	const {top, write} = makeRepository();
	write('a.js', 'one\n');
	expect(await tryTakeSnapshot(top)).toMatchObject({
		ok: true,
		value: {branch: 'main', head: null, rootCommits: [], recentCommits: [], dirty: [{path: 'a.js', status: '??'}]},
	});
	expect(await history.headAt(top, Date.now())).toBeUndefined();
	expect([...(await readWorktreeContents(top)).keys()]).toEqual(['a.js']);
	expect(await readUncommittedPatch(top)).toEqual(['new file, not added: a.js', '+one']);
	expect(await readBranchPatch(top)).toBeUndefined();
	await expect(makeWorktree(top, 'spike')).rejects.toMatchObject({code: 'no-commits'});
});

test("git's definite no is an answer", async () => {
	const {top, git, commit} = makeRepository();
	const first = commit('a.js');
	const second = commit('b.js');
	expect(await history.isAncestor(top, first, second)).toBe(true);
	expect(await history.isAncestor(top, second, first)).toBe(false);
	expect(await history.isAncestor(top, foreignCommit, second)).toBe(false);
	expect(await history.filesBetween(top, first, second)).toEqual(['b.js']);
	expect(await history.filesBetween(top, foreignCommit, second)).toBeUndefined();
	expect(await history.commitsBetween(top, foreignCommit, second)).toEqual([]);
	expect(await history.commitExists(top, first.slice(0, 7))).toBe(true);
	expect(await history.commitExists(top, foreignCommit)).toBe(false);
	expect(await history.headAt(top, Date.now())).toBe(second);
	expect(await history.headAt(top, 0)).toBeUndefined();
	expect(await branchExists(top, 'absent')).toBe(false);
	expect(await readBranchContents(top, 'absent')).toEqual(new Map());
	for (const name of ['a b', 'a..b', '-f', 'HEAD', '@{-1}', '']) expect(await isValidBranchName(top, name)).toBe(false);
	expect(await isValidBranchName(top, 'feature/größe')).toBe(true);

	git('switch', '--orphan', 'unrelated');
	commit('c.js');
	expect(await readBranchPatch(top)).toBeUndefined();
});

test('a corrupt index is not a clean worktree', async () => {
	const {top, write, commit} = makeRepository();
	commit('a.js');
	write('.git/index', 'junk');
	expect(await tryTakeSnapshot(top)).toEqual({ok: false, reason: expect.stringMatching(/^git status failed: .*index/)});
	await expectFailure(readWorktreeContents(top), /index/);
	await expectFailure(readUncommittedPatch(top), /index/);
	await expectFailure(findUnsavedFiles(top), /index/);
	await expectFailure(history.readBlobIds(join(top, 'a.js')), /index/);
	await expectFailure(makeWorktree(top, 'spike', {withChanges: true}), /index/);
	expect(await listWorktrees(top)).toHaveLength(1);
});

test('a corrupt reference is neither an absent branch nor a branch with no commits', async () => {
	const {top, write, commit} = makeRepository();
	commit('a.js');
	write('.git/refs/heads/main', 'junk\n');
	await expectFailure(branchExists(top, 'main'), /broken ref refs\/heads\/main/);
	await expectFailure(headCommit(top), /HEAD/);
	await expectFailure(history.headAt(top, Date.now()), /HEAD/);
	expect((await tryTakeSnapshot(top)).ok).toBe(false);
	expect(await listWorktrees(top)).toEqual([{path: top, branch: 'main', ours: false}]);

	write('.git/refs/heads/main', `${foreignCommit}\n`);
	expect(await branchExists(top, 'main')).toBe(true);
	expect((await tryTakeSnapshot(top)).ok).toBe(false);
});

test('a corrupt commit is not a commit of another repository', async () => {
	const {top, write, commit} = makeRepository();
	const first = commit('a.js');
	const second = commit('b.js');
	const object = join('.git/objects', first.slice(0, 2), first.slice(2));
	rmSync(join(top, object));
	write(object, 'junk');
	await expectFailure(history.isAncestor(top, first, second), /unable to unpack/);
	await expectFailure(history.filesBetween(top, first, second), /unable to unpack/);
	await expectFailure(history.commitExists(top, first), /unable to unpack/);
});

test('in a repository, a missing git is a failure with a next step', async () => {
	const {home, top, commit} = makeRepository();
	const head = commit('a.js');
	vi.stubEnv('PATH', home);
	expect(await readGitVersion()).toBeUndefined();
	await expect(listWorktrees(top)).rejects.toMatchObject({hint: expect.stringContaining('install git')});
	await expectFailure(branchExists(top, 'main'), /could not be started/);
	await expectFailure(history.isAncestor(top, head, head), /could not be started/);
	expect((await tryTakeSnapshot(top)).ok).toBe(false);
});

test("the user's variables and settings do not change an answer, and each call is logged without its arguments", async () => {
	const other = makeRepository();
	other.commit('other.js');
	const {home, top, git, commit} = makeRepository();
	const head = commit('a.js', 'Größe');
	git('config', 'color.ui', 'always');
	git('config', 'i18n.logOutputEncoding', 'ISO-8859-1');
	vi.stubEnv('GIT_DIR', join(other.top, '.git'));
	vi.stubEnv('GIT_WORK_TREE', other.top);
	vi.stubEnv('GIT_INDEX_FILE', join(other.top, '.git/index'));
	vi.stubEnv('FORKLINE_DEBUG', join(home, 'debug.log'));
	expect((await tryTakeSnapshot(top)).value).toMatchObject({
		head,
		recentCommits: [`${head.slice(0, 7)} Größe`],
		dirty: [],
	});
	const {path} = await makeWorktree(top, 'private-name');
	expect(await listWorktrees(top)).toContainEqual({path, branch: 'private-name', ours: true});
	await removeWorktree(top, path);
	await expectFailure(removeWorktree(top, path), /^git worktree remove failed: .*not a working tree/);
	expect(other.git('branch', '--list', 'private-name')).toBe('');

	const log = readFileSync(join(home, 'debug.log'), 'utf8');
	const entries = log
		.trimEnd()
		.split('\n')
		.map(line => JSON.parse(line));
	expect(entries.map(({action}) => action)).toEqual(expect.arrayContaining(['status', 'worktree add']));
	expect(entries.at(-1)).toMatchObject({program: 'git', action: 'worktree remove', failure: 'it failed'});
	expect(log).not.toContain('private-name');
});
