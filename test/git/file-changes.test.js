import {execFileSync} from 'node:child_process';
import {chmodSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {readBranchCommits, readChangesSince} from '../../source/git/diff.js';
import {scratchFolder} from '../support/scratch.js';

function makeRepository(files) {
	const top = scratchFolder();
	vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
	onTestFinished(() => vi.unstubAllEnvs());
	const git = (...args) =>
		execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {cwd: top, stdio: 'pipe'});
	const write = (name, content) => writeFileSync(join(top, name), content);
	const commit = subject => git('add', '-A') && git('commit', '-m', subject);
	git('init', '-b', 'main');
	for (const [name, content] of Object.entries(files)) write(name, content);
	commit('Begin');
	return {top, git, write, commit};
}

const numbered = amount => Array.from({length: amount}, (_, line) => `line ${line}\n`).join('');

test('each file gets its own hunks, whatever its name and whatever happened to it', async () => {
	const odd = [':colon', 'a "b" b/c'.replace('/', ' '), 'line\nbreak', 'tab\there', '日本*.txt'];
	const plain = ['gone', 'link', 'mode', 'staged', 'z-last', 'huge', 'picture'];
	const {top, git, write} = makeRepository({
		...Object.fromEntries([...odd, ...plain].map(name => [name, `was ${JSON.stringify(name)}\n`])),
		old: numbered(20),
	});
	git('config', 'diff.noprefix', 'true');
	for (const name of [...odd, 'z-last']) write(name, `diff --git ${JSON.stringify(name)}\n`);
	git('mv', 'old', 'new name');
	write('new name', `${numbered(20)}more\n`);
	for (const name of ['gone', 'link']) rmSync(join(top, name));
	symlinkSync('elsewhere', join(top, 'link'));
	chmodSync(join(top, 'mode'), 0o755);
	write('staged', 'for a moment\n');
	git('add', 'staged');
	write('staged', 'was "staged"\n');
	write('huge', numbered(30_000));
	write('picture', Buffer.from([0, 1, 2]));
	write('fresh', 'one\ntwo\n');

	const {dirty, files} = await readChangesSince(top);
	const byPath = Object.fromEntries(files.map(file => [file.path, file]));
	for (const name of [...odd, 'z-last'])
		expect(byPath[name], name).toMatchObject({
			added: 1,
			removed: 1,
			lines: ['@@ -1 +1 @@', `-was ${JSON.stringify(name)}`, `+diff --git ${JSON.stringify(name)}`],
		});
	expect(byPath).toMatchObject({
		'new name': {status: 'R', from: 'old', added: 1, removed: 0},
		gone: {status: 'D', removed: 1},
		link: {status: 'T', lines: expect.arrayContaining(['-was "link"', '+elsewhere'])},
		mode: {modes: ['100644', '100755'], lines: []},
		staged: {omitted: 'index-only'},
		huge: {omitted: 'large', added: 30_000, lines: []},
		picture: {omitted: 'binary', added: null},
		fresh: {status: '?', added: 2},
	});
	// A rename is one row, and two dirty files.
	expect(dirty).toBe(files.length + 1);
});

test("a branch's commits come newest first, even if they undo each other", async () => {
	const {top, git, write, commit} = makeRepository({cart: 'one\n'});
	expect(await readBranchCommits(top)).toBeUndefined();
	git('switch', '-c', 'side');
	write('cart', 'two\n');
	commit('Try two');
	expect((await readChangesSince(top, (await readBranchCommits(top)).start)).files).toMatchObject([
		{path: 'cart', added: 1},
	]);
	write('cart', 'one\n');
	commit('Go back');
	const commits = [{subject: 'Go back'}, {subject: 'Try two'}];
	expect(await readBranchCommits(top)).toMatchObject({base: 'main', commitCount: 2, commits});
	expect((await readChangesSince(top, 'main')).files).toEqual([]);
});
