import {chmodSync, mkdirSync, rmSync, utimesSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {Redactor} from '../../../source/documents/secrets/redact.js';
import {repositorySchema} from '../../../source/documents/sidecar.js';
import {findDrift} from '../../../source/documents/verdict/drift.js';
import {worstVerdict} from '../../../source/documents/verdict/verdicts.js';
import {describeWorkFolder} from '../../../source/documents/write/record.js';
import {describeRepository, examineWorkFolder} from '../../../source/documents/write/work-folder.js';
import {readWorktreeContents} from '../../../source/git/contents.js';
import {digestAddress} from '../../../source/git/identity.js';
import {takeSnapshot} from '../../../source/git/snapshot.js';
import {makeRepository} from '../../git/repository.js';

afterEach(() => vi.unstubAllEnvs());

/** Records a folder as a document would, and gives the way to judge that record later. */
async function record(root, place = {cwd: root}) {
	const facts = await examineWorkFolder(place);
	const stored = JSON.stringify(await describeRepository(root, facts, new Redactor()));
	const repository = repositorySchema.parse(JSON.parse(stored));
	const writtenAt = Date.now();
	async function judge(cwd = root, then = repository) {
		const {verdict, reasons} = worstVerdict((await findDrift(then, await takeSnapshot(cwd), {writtenAt})).reasons);
		return [verdict, ...reasons].join('; ');
	}
	const {operation, conflicted, identity, ...firstFields} = repository;
	const older = {
		...firstFields,
		branch: operation?.branch ? null : repository.branch,
		dirty: repository.dirty.map(({detail, ...file}) => file),
	};
	return {repository, lines: describeWorkFolder(root, facts).join('\n'), judge, judgeOlder: () => judge(root, older)};
}

function withSubmodules() {
	const [inner, library, shop] = [makeRepository(), makeRepository(), makeRepository()];
	const allowed = ['-c', 'protocol.file.allow=always'];
	inner.commit('deep.js');
	library.git(...allowed, 'submodule', 'add', inner.top, 'inner');
	library.commit('lib.js');
	shop.git(...allowed, 'submodule', 'add', library.top, 'lib');
	shop.git(...allowed, 'submodule', 'update', '--init', '--recursive');
	shop.commit('cart.js');
	for (const path of ['lib/lib.js', 'lib/new.js', 'lib/inner/deep.js']) shop.write(path, 'once\n');
	return shop;
}

test('each second change inside a dirty submodule or a nested repository is drift', async () => {
	const {top, git, write} = withSubmodules();
	git('init', 'nested');
	write('nested/a.js', 'once\n');
	const changes = [
		['lib', () => write('lib/lib.js', 'more\n')],
		['lib', () => write('lib/new.js', 'more\n')],
		['lib', () => write('lib/inner/deep.js', 'more\n')],
		['lib', () => git('-C', 'lib', 'commit', '--allow-empty', '-m', 'Move on')],
		['lib', () => git('-C', 'lib/inner', 'restore', '.')],
		['nested/', () => write('nested/a.js', 'more\n')],
	];
	for (const [path, change] of changes) {
		const {judge} = await record(top);
		const contents = await readWorktreeContents(top);
		expect(await judge()).toBe('fresh');
		change();
		expect(await judge()).toBe(`drifted; the working tree differs in ${path}`);
		if (path === 'lib') expect((await readWorktreeContents(top)).get('lib')).not.toBe(contents.get('lib'));
	}

	const {judge, judgeOlder} = await record(top);
	expect(await judgeOlder()).toBe('fresh');
	const later = new Date(Date.now() + 1000);
	write('lib/lib.js', 'again\n');
	utimesSync(join(top, 'lib/lib.js'), later, later);
	expect(await judgeOlder()).toMatch(/^drifted/);
	write('nested/.git/index', 'this is not what git wrote here, and it is long enough to be read');
	expect(await judge()).toMatch(/^stale; git could not be asked what has changed in nested\/ \(.*index/);
});

test('a mode, and a large file with its time put back, are drift; work in an inner worktree is not', async () => {
	const {top, git, write, commit} = makeRepository();
	commit('cart.js');
	git('worktree', 'add', 'trees/spike');
	write('run.sh', 'true\n');
	function writeLarge(filling) {
		write('large.bin', Buffer.alloc(9 * 1024 * 1024, filling));
		utimesSync(join(top, 'large.bin'), 1000, 1000);
	}
	writeLarge('a');
	const {judge, judgeOlder} = await record(top);
	expect(await judgeOlder()).toBe('fresh');
	write('trees/spike/other.js', '');
	expect(await judge()).toBe('fresh');
	chmodSync(join(top, 'run.sh'), 0o755);
	writeLarge('b');
	expect(await judge()).toBe('drifted; the working tree differs in large.bin, run.sh');
});

test('a deepened clone is the same repository, and a shallow clone of another is not', async () => {
	const other = makeRepository();
	other.commit('other.js');
	const {home, top, git, commit} = makeRepository();
	for (const name of ['a', 'b', 'c']) commit(name);
	git('clone', '--depth=1', `file://${top}`, '../clone');
	git('clone', '--depth=1', `file://${other.top}`, '../other');
	const {judge, judgeOlder} = await record(join(home, 'clone'));
	for (const flag of ['--deepen=1', '--unshallow']) {
		git('-C', '../clone', 'fetch', flag);
		expect([await judge(), await judgeOlder()]).toEqual(['fresh', 'fresh']);
	}
	git('-C', '../clone', 'commit', '--allow-empty', '-m', 'Go on');
	expect(await judgeOlder()).toMatch(/^drifted/);
	expect(await judge(join(home, 'other'))).toMatch(/^wrong-repository/);
});

test('a rewritten history is the same repository, and a new one at its path is not', async () => {
	const {home, top, git, commit} = makeRepository();
	commit('a');
	const {judge, judgeOlder} = await record(top);
	git('commit', '--amend', '-m', 'Reworded');
	expect(await judgeOlder()).toMatch(/^conflict/);
	git('reflog', 'expire', '--expire=now', '--all');
	git('gc', '--prune=now');
	git('clone', top, '../clone');
	expect(await judge()).toMatch(/^conflict/);
	expect(await judge(join(home, 'clone'))).toMatch(/^conflict/);
	rmSync(join(top, '.git'), {recursive: true});
	git('init', '--initial-branch=main');
	commit('a', 'Another beginning');
	expect(await judge()).toMatch(/^wrong-repository/);
});

test('an origin is known however its address is written', () => {
	const same = ['git@example.com:a/b.git', 'https://me:pw@example.com/a/b/', 'ssh://git@example.com:22/a/b.git'];
	expect(new Set(same.map(digestAddress)).size).toBe(1);
	expect(digestAddress('git@example.com:a/c.git')).not.toBe(digestAddress(same[0]));
});

/** On `feature`, whose `cart.js` conflicts with that of `main`. */
function withConflict() {
	const repository = makeRepository();
	const {git, commit} = repository;
	commit('cart.js');
	git('branch', 'feature');
	commit('tax.js');
	commit('cart.js', 'On main');
	git('format-patch', '-2', '--output=../patches');
	git('switch', 'feature');
	commit('cart.js', 'On feature');
	commit('cart.js', 'On feature again');
	git('config', 'core.editor', 'true');
	return repository;
}

test.each([
	['rebase', 'main'],
	['rebase', '--apply', 'main'],
	['merge', 'main'],
	['cherry-pick', 'main~', 'main'],
	['revert', 'HEAD~'],
	['am', '--3way', '../patches'],
])('a stopped %s %s is recorded, and aborting or finishing it is drift', async (kind, ...args) => {
	const {top, git, write} = withConflict();
	expect(() => git(kind, ...args)).toThrow();
	const {repository, lines, judge, judgeOlder} = await record(top);
	expect(repository).toMatchObject({branch: 'feature', operation: {kind}, conflicted: ['cart.js']});
	expect(lines).toMatch(
		new RegExp(`Branch: \`feature\`.*In progress: git ${kind}.*Conflicted files: \`cart.js\``, 's'),
	);
	expect(await judge()).toMatch(/^fresh; .* is in progress$/);
	expect(await judgeOlder()).toMatch(/^fresh/);
	git(kind, '--abort');
	expect(await judge()).toMatch(/^drifted; .*has since ended, with HEAD where it began/);

	const before = await record(top);
	expect(() => git(kind, ...args)).toThrow();
	expect(await before.judge()).toMatch(/^(drifted|conflict); .*is in progress/);
	write('cart.js', 'On feature\n');
	write('resolved.js', '');
	git('add', '.');
	git(kind, '--continue');
	expect(await judge()).toMatch(
		new RegExp(`^drifted; it was written during a git ${kind}[ \\w]*, which has since ended;`),
	);
	git('reset', '--hard', 'main~2');
	expect(await judge()).toMatch(/^conflict/);
});

test('a bisect is recorded, and its steps and its end are drift', async () => {
	const {top, git, commit} = makeRepository();
	for (const name of 'abcdef') commit(name);
	git('bisect', 'start', 'HEAD', 'HEAD~5');
	const {lines, judge} = await record(top);
	expect(lines).toContain('In progress: git bisect of `main`');
	git('bisect', 'bad');
	expect(await judge()).toMatch(/^drifted; HEAD moved from/);
	git('bisect', 'reset');
	expect(await judge()).toMatch(/^drifted; it was written during a git bisect of main, which has since ended/);
});

test.each(['../spike', '.claude/worktrees/spike'])('the deleted worktree %s keeps its own branch', async path => {
	const {top, git, write, commit} = makeRepository();
	commit('cart.js');
	write('only-in-main.js', '');
	const folder = join(top, path);
	git('worktree', 'add', folder);
	git('-C', folder, 'commit', '--allow-empty', '-m', 'Try it');
	const head = git('rev-parse', 'spike');
	const recordLost = lastBranch => record(top, {cwd: join(folder, 'apps'), root: top, lastBranch});

	rmSync(folder, {recursive: true});
	expect((await recordLost()).repository).toMatchObject({branch: 'spike', head, dirty: [], lostFolder: folder});
	mkdirSync(join(folder, 'apps'), {recursive: true});
	writeFileSync(join(folder, 'apps/late.js'), '');
	git('update-ref', '-d', 'refs/heads/spike');
	expect((await recordLost()).repository).toMatchObject({branch: 'spike', head});

	rmSync(folder, {recursive: true});
	git('worktree', 'prune');
	expect((await recordLost('spike')).lines).toMatch(
		/`spike`\nHEAD: not known, since the branch no longer exists\n.*lost/,
	);
	const unknown = await recordLost();
	expect(unknown.lines).toContain('Branch: not known\nHEAD: not known');
	expect(await unknown.judge()).toMatch(/^conflict; it was written on no known branch/);
	git('branch', 'spike', head);
	expect((await recordLost('spike')).repository).toMatchObject({branch: 'spike', head, dirty: []});
});

test('a deleted folder of a living checkout keeps the state of that checkout', async () => {
	const {top, write, commit} = makeRepository();
	const head = commit('cart.js');
	write('tax.js', '');
	const cwd = join(top, 'apps/web');
	const {repository} = await record(top, {cwd, root: top, lastBranch: 'main'});
	expect(repository).toMatchObject({worktree: top, head, dirty: [{path: 'tax.js'}], lostFolder: cwd});
});
