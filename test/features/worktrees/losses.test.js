// What a landing or a removal must not lose. Each case runs on real git.
import {execFileSync} from 'node:child_process';
import {existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {afterEach, expect, test, vi} from 'vitest';
import {landWorktree, planLanding} from '../../../source/features/landing/merge.js';
import {describePlan} from '../../../source/features/landing/text.js';
import {removableWorktree} from '../../../source/features/worktrees/remove.js';
import {withReadyWorktree} from '../../../source/features/worktrees/setup.js';
import {takeSnapshot} from '../../../source/git/snapshot.js';
import {makeWorktree} from '../../git/repository.js';
import {makeShop, removeOwnWorktree, write} from './shop.js';

afterEach(() => vi.unstubAllEnvs());

const privateKey = `-----BEGIN ${'PRIVATE'} KEY-----\nMC4CAQAwBQYDK2VwBCIEIA\n`;
const database = 'SQLite format 3\0 and its pages';

/** A worktree with one commit. `merged` puts that in the base, so that only other work can stop a removal. */
async function makeSpike({merged = false} = {}) {
	const shop = makeShop();
	shop.commitIn(shop.top, '.gitignore', '.env\n*.local\nnode_modules\nbuild/\ntarget/\ndata/\ndist/*\n');
	shop.commitIn(shop.top, 'src/config.yml', 'port: 1\n');
	const {path} = await makeWorktree(shop.top, 'spike');
	shop.commitIn(path, 'cart.js', 'ONE\ntwo\nthree\n', 'Shout');
	if (merged) shop.git('merge', 'spike');
	const inside = (...args) => shop.git('-C', path, ...args);
	const refusalOfRemoval = () => removableWorktree(shop.project, path).catch(error => error);
	return {...shop, path, inside, refusalOfRemoval};
}

const hasWork = words => ({code: 'has-work', message: expect.stringContaining(words)});

test('a repository, a key, a .env and a database in a build folder are named, and stop a landing', async () => {
	const {path, git, commitIn, land} = await makeSpike();
	const files = ['build/dev.sqlite', 'build/.env', 'target/deploy/keypair.json'];
	for (const file of [...files, 'build/out.js']) write(path, file, 'the only copy');
	git('init', join(path, 'build/lib'));
	commitIn(join(path, 'build/lib'), 'lib.js', 'not pushed');
	expect(await land('spike').catch(error => error)).toMatchObject({
		code: 'has-work',
		message: `${path} holds unsaved work: build/.env, build/dev.sqlite, build/lib/, target/deploy/keypair.json`,
	});
	expect(files.map(file => existsSync(join(path, file)))).toEqual([true, true, true]);
});

test.each([
	['build/state', database],
	['build/deploy', privateKey],
	['target/wallet.json', JSON.stringify(Array(64).fill(7))],
	['build/account.json', JSON.stringify({type: 'service_account', private_key: privateKey})],
	['build/pg/PG_VERSION', '16'],
	['build/release.jks', 'x'],
	['dist/.env.production', 'A=1'],
	['node_modules/.env', 'A=1'],
	['node_modules/.cache/app/dev.db', 'x'],
	['node_modules/notes/dev.db', 'in no package'],
	['data/results.csv', 'no build makes this folder'],
])('%s stops a removal', async (file, content) => {
	const {path, refusalOfRemoval} = await makeSpike({merged: true});
	write(path, file, content);
	expect(await refusalOfRemoval()).toMatchObject(hasWork(file));
});

test('so does a repository of any sort, wherever it lies', async () => {
	const {path, git, inside, refusalOfRemoval} = await makeSpike({merged: true});
	write(path, 'node_modules/lib/package.json', '{}');
	const cases = [
		['node_modules/lib/', () => inside('init', 'node_modules/lib'), 'node_modules'],
		['build/backup.git/', () => inside('init', '--bare', 'build/backup.git'), 'build'],
		['target/inner/', () => git('worktree', 'add', '--detach', join(path, 'target/inner')), 'target'],
		['src/.git', () => inside('init', 'src'), 'src/.git'],
	];
	for (const [name, make, folder] of cases) {
		make();
		expect(await refusalOfRemoval()).toMatchObject(hasWork(name));
		rmSync(join(path, folder), {recursive: true});
	}
	expect(await refusalOfRemoval()).toMatchObject({path});
});

test('a folder that cannot be read is kept', async () => {
	const {path, refusalOfRemoval} = await makeSpike({merged: true});
	// Root may read any folder, but nobody can open a path of this length.
	const script = 'for i in $(seq 1 22); do mkdir "$0" && cd -P "$0" || break; done; touch notes';
	mkdirSync(join(path, 'build'));
	execFileSync('bash', ['-c', script, 'x'.repeat(200)], {cwd: join(path, 'build'), stdio: 'ignore'});
	const refusal = await refusalOfRemoval();
	execFileSync('rm', ['-rf', join(path, 'build')]);
	expect(refusal).toMatchObject(hasWork('cannot be read'));
});

test('what packages ship and builds copy takes one confirmation, which names each ignored folder', async () => {
	const {project, home, path, commitIn, land} = await makeSpike();
	commitIn(path, 'src/test.key', 'in git');
	write(home, 'outside/dev.sqlite', database);
	const python = '.venv/lib/python3.13/site-packages';
	const files = {
		'node_modules/@acme/tls/package.json': '{}',
		'node_modules/@acme/tls/test/key.pem': privateKey,
		'node_modules/@acme/tls/.env': 'A=1',
		'node_modules/.pnpm/geo@1/node_modules/geo/package.json': '{}',
		'node_modules/.pnpm/geo@1/node_modules/geo/cities.db': database,
		'.venv/.gitignore': '*',
		'.venv/pyvenv.cfg': '',
		[`${python}/tornado/test/test.key`]: privateKey,
		[`${python}/tornado-6.dist-info/RECORD`]: 'tornado/test/test.key,sha256=x,1\r\n',
		'target/classes/test.key': 'in git',
		'target/roots.pem': '-----BEGIN CERTIFICATE-----\n',
		'dist/main.js': `const header = '${privateKey}'`,
		'dist/.env.example': 'A=',
	};
	for (const [file, content] of Object.entries(files)) write(path, file, content);
	symlinkSync(join(home, 'outside'), join(path, 'target/outside'));
	symlinkSync(join(home, 'outside/dev.sqlite'), join(path, 'link.local'));
	const plan = await planLanding(project, 'spike', false);
	const ignored = ['.venv/', 'dist/', 'link.local', 'node_modules/', 'target/'];
	expect(describePlan(plan, {keep: false, most: 4}).join('\n')).toContain(ignored.join(', '));

	for (const file of ['node_modules/.pnpm/geo@1/node_modules/geo/mine.db', `${python}/tornado/mine.db`]) {
		write(path, file, database);
		const anHourOn = new Date(Date.now() + 3_600_000);
		utimesSync(join(path, file), anHourOn, anHourOn);
		await expect(land('spike')).rejects.toMatchObject(hasWork(file));
		rmSync(join(path, file));
	}
	expect(await land('spike')).toMatchObject({removed: true, ignored});
	expect(readFileSync(join(home, 'outside/dev.sqlite'), 'utf8')).toBe(database);
});

test('a yes covers only the folders that were named', async () => {
	const {project, path, hook, land} = await makeSpike();
	const {stamp} = await planLanding(project, 'spike', false);
	write(path, 'build/report.html', '');
	const late = landWorktree(project, {path, stamp, squash: false, keep: false});
	await expect(late).rejects.toMatchObject({code: 'plan-changed'});
	hook('post-merge', `mkdir '${path}/target'; touch '${path}/target/report.html'`);
	expect(await land('spike')).toMatchObject({removed: false, keptBecause: expect.stringContaining('target/')});
	await expect(removeOwnWorktree(project, 'spike', ['build/'])).rejects.toMatchObject({code: 'plan-changed'});
	write(path, 'build/.env', 'A=1');
	await expect(removeOwnWorktree(project, 'spike', ['build/', 'target/'])).rejects.toMatchObject(hasWork('build/.env'));
});

test.each(['--skip-worktree', '--assume-unchanged'])('an edit to a file marked %s is work', async mark => {
	const {top, path, inside, land, refusalOfRemoval} = await makeSpike();
	inside('update-index', mark, 'src/config.yml');
	write(path, 'src/config.yml', 'port: 2\n');
	await expect(land('spike')).rejects.toMatchObject(hasWork('src/config.yml'));
	expect(await land('spike', {keep: true})).toMatchObject({removed: false});
	expect(await refusalOfRemoval()).toMatchObject(hasWork('src/config.yml'));
	expect((await takeSnapshot(path)).dirty).toMatchObject([{path: 'src/config.yml', status: '.M'}]);

	const copy = await makeWorktree(top, 'copy', {cwd: path, withChanges: true});
	expect(readFileSync(join(copy.path, 'src/config.yml'), 'utf8')).toBe('port: 2\n');
	expect(inside('-C', copy.path, 'ls-files', '-v')).toBe(inside('ls-files', '-v'));
	write(path, 'src/config.yml', 'port: 1\n');
	expect(await refusalOfRemoval()).toMatchObject({path});
});

test('such an edit in the base stops only a landing that changes its file', async () => {
	const {top, path, git, commitIn, land} = await makeSpike();
	git('update-index', '--skip-worktree', 'src/config.yml');
	write(top, 'src/config.yml', 'port: 2\n');
	await land('spike', {keep: true});
	commitIn(path, 'src/config.yml', 'port: 3\n');
	await expect(land('spike')).rejects.toMatchObject({code: 'base-has-changes'});
	expect(readFileSync(join(top, 'src/config.yml'), 'utf8')).toBe('port: 2\n');
});

test('a sparse checkout is no work, and settings hide none', async () => {
	const {path, git, inside, refusalOfRemoval} = await makeSpike({merged: true});
	git('config', 'status.showUntrackedFiles', 'no');
	inside('sparse-checkout', 'init', '--cone');
	inside('sparse-checkout', 'set', 'other');
	expect(await refusalOfRemoval()).toMatchObject({path});
	for (const file of ['src/config.yml', 'notes.txt']) {
		write(path, file, 'mine');
		expect(await refusalOfRemoval()).toMatchObject(hasWork(file));
	}
	inside('add', '--intent-to-add', 'notes.txt');
	expect(await refusalOfRemoval()).toMatchObject(hasWork('notes.txt'));
});

test('a paused operation stops a removal', async () => {
	const {project, top, path, inside, refusalOfRemoval} = await makeSpike({merged: true});
	write(path, 'cart.js', 'only in the autostash\n');
	inside('-c', 'sequence.editor=echo break >', 'rebase', '--interactive', '--autostash', 'HEAD~');
	expect(await refusalOfRemoval()).toMatchObject(hasWork('in the middle of a git rebase'));
	await expect(removableWorktree(project, 'spike')).rejects.toMatchObject({code: 'has-work'});
	inside('rebase', '--abort');
	inside('checkout', '--', '.');
	inside('bisect', 'start');
	expect(await refusalOfRemoval()).toMatchObject(hasWork('in the middle of a git bisect'));
	inside('bisect', 'reset');

	write(path, 'cart.js', 'only in the autostash\n');
	inside('-c', 'sequence.editor=echo break >', 'rebase', '--interactive', '--autostash', 'HEAD~');
	rmSync(path, {recursive: true});
	await makeWorktree(top, 'spike');
	expect(existsSync(join(top, '.git/worktrees/spike/rebase-merge/autostash'))).toBe(true);
});

test('a commit that only the worktree remembers stops a removal, until a branch has it', async () => {
	const {path, inside, commitIn, refusalOfRemoval} = await makeSpike({merged: true});
	inside('switch', '--detach');
	commitIn(path, 'idea.js', '', 'Try an idea');
	const idea = inside('rev-parse', 'HEAD');
	inside('switch', 'spike');
	expect(await refusalOfRemoval()).toMatchObject(hasWork('Try an idea'));
	inside('branch', 'idea', idea);
	expect(await refusalOfRemoval()).toMatchObject({path});
	inside('update-ref', 'refs/worktree/saved', inside('commit-tree', '-m', 'Saved here', 'HEAD^{tree}'));
	expect(await refusalOfRemoval()).toMatchObject(hasWork('Saved here'));
});

test('an edit made during a merge that is taken back is in the stash list', async () => {
	const {top, git, hook, commitIn, land} = await makeSpike();
	commitIn(top, 'other.js', '');
	hook('pre-merge-commit', 'echo "my edit" >> cart.js; exit 1');
	const {hint} = await land('spike').catch(error => error);
	expect(git('stash', 'list')).toContain('spike');
	expect([hint, git('show', 'stash:cart.js')]).toEqual([
		expect.stringContaining('git stash list'),
		'ONE\ntwo\nthree\nmy edit',
	]);
});

test('an included file cannot be staged on a branch that does not ignore it, whatever its name', async () => {
	const {top, git, commitIn} = makeShop();
	git('switch', '--create', 'older');
	commitIn(top, '.gitignore', '!wanted.local\n');
	git('switch', 'main');
	const letters = fc.constantFrom(...'a *?[]\\!#:é');
	const names = fc.sample(fc.string({unit: letters, minLength: 1, maxLength: 5}), {numRuns: 40, seed: 1});
	const files = ['.env', ...names.map(name => `${name}.local`)];
	for (const file of [...files, 'wanted.local']) write(top, file, 'secret');
	write(top, '.worktreeinclude', '.env\n*.local\n');
	const {path} = await makeWorktree(top, 'older');
	write(path, 'mine.local', '');
	git('-C', path, 'add', '--all');
	expect(git('-C', path, 'status', '--porcelain')).toBe('A  mine.local');
	expect(files.filter(file => !existsSync(join(path, file)))).toEqual([]);
});

test('an included file is work once its original is gone', async () => {
	const {project, top} = makeShop();
	write(top, '.env', 'A=1');
	write(top, '.worktreeinclude', '.env\n');
	await makeWorktree(top, 'spike');
	expect(await removableWorktree(project, 'spike')).toMatchObject({ignored: ['.env']});
	rmSync(join(top, '.env'));
	await expect(removableWorktree(project, 'spike')).rejects.toMatchObject(hasWork('.env'));
});

test.each([
	['echo mine > notes.txt', 'notes.txt'],
	['echo mine >> cart.js', 'cart.js'],
	['git commit --quiet --allow-empty -m Mine', 'a new commit'],
])('a new worktree whose set-up fails stays, after `%s` in it', async (work, named) => {
	const {project, home, top, git} = makeShop();
	write(top, 'cart.js', 'copied along\n');
	const makeWith = script => {
		write(home, 'forkline/config.json', JSON.stringify({worktreeSetup: {[top]: ['sh', '-c', script]}}));
		return withReadyWorktree(project, {root: top, cwd: top, branch: 'spike', withChanges: true}, async () => {});
	};
	await expect(makeWith('mkdir node_modules; touch node_modules/a.js; exit 1')).rejects.toThrow('exited with code 1');
	expect(git('branch', '--list', 'spike')).toBe('');
	await expect(makeWith(`${work}; exit 1`)).rejects.toThrow(named);
	expect(git('branch', '--list', 'spike')).toBe('+ spike');
});
