import {existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {withReadyWorktree} from '../../../source/features/worktrees/setup.js';
import {withSetupProgress} from '../../../source/features/worktrees/setup-progress.js';
import {findUnsavedFiles} from '../../../source/git/unsaved-work.js';
import {makeShop, removeOwnWorktree, write} from './shop.js';

afterEach(() => vi.unstubAllEnvs());

const makeReady = ({project, top}, branch) =>
	withReadyWorktree(project, {root: top, cwd: top, branch}, async ({path}) => path);

const chooseSetup = ({home}, argv) =>
	write(home, 'forkline/config.json', JSON.stringify({worktreeSetup: {'~/shop/': argv, '/other': ['false']}}));

async function listUnsavedFiles(path) {
	const {uncommitted, irreplaceable} = await findUnsavedFiles(path);
	return [...uncommitted, ...irreplaceable];
}

const listLoose = ({git}, path) => git('-C', path, 'ls-files', '--others').split('\n');

test('included files are the ignored ones that a pattern names, and only a changed copy is work', async () => {
	const shop = makeShop();
	const {top, home, project} = shop;
	const files = ['.env', 'api/.env', 'a.local', 'not.local', 'loose.txt', 'vendor/key', 'vendor/lib', 'build/key'];
	for (const file of [...files, 'node_modules/x/.env']) write(top, file, file, {mode: 0o600});
	symlinkSync(join(home, '.gitconfig'), join(top, 'link.local'));
	write(
		top,
		'.worktreeinclude',
		'# secrets\n.env\n*.local\n!not.local\nloose.txt\ncart.js\n/vendor/key\nbuild/key\n../*\n[',
	);
	const path = await makeReady(shop, 'spike');
	expect(listLoose(shop, path)).toEqual(['.env', 'a.local', 'api/.env', 'build/key', 'vendor/key']);
	expect(statSync(join(path, '.env')).mode & 0o777).toBe(0o600);
	expect(await listUnsavedFiles(path)).toEqual([]);

	for (const file of ['.env', 'build/key', 'build/out.js', 'vendor/mine']) write(path, file, 'edited');
	expect(await listUnsavedFiles(path)).toEqual(['.env', 'build/key', 'vendor/mine']);
	write(path, '.env', '.env');
	for (const file of ['build/key', 'vendor/mine']) rmSync(join(path, file));
	await removeOwnWorktree(project, 'spike', ['.env', 'a.local', 'api/', 'build/', 'vendor/']);
	expect(existsSync(path)).toBe(false);
});

test("a copy never passes through a branch's link or replaces its file, and need not be ignored there", async () => {
	const shop = makeShop();
	const {top, home, git, commitIn, project} = shop;
	write(home, 'outside/kept', '');
	git('switch', '--create', 'odd');
	symlinkSync(join(home, 'outside'), join(top, 'vendor'));
	git('add', '--force', 'vendor');
	commitIn(top, 'a.local', 'tracked here');
	commitIn(top, '.gitignore', '');
	git('switch', 'main');
	for (const file of ['.env', 'a.local', 'vendor/key']) write(top, file, 'secret');
	write(top, '.worktreeinclude', Buffer.from('\ufeff.env\r\na.local\r\nvendor/\r\n', 'utf16le'));
	const path = await makeReady(shop, 'odd');
	expect([listLoose(shop, path), readdirSync(join(home, 'outside'))]).toEqual([['.env'], ['kept']]);
	expect(readFileSync(join(path, 'a.local'), 'utf8')).toBe('tracked here');
	git('update-ref', 'refs/remotes/origin/main', 'odd');
	await removeOwnWorktree(project, 'odd', ['.env']);
	expect(existsSync(path)).toBe(false);
});

test('a set-up that fails leaves nothing; what one makes in ignored places is no work until it changes', async () => {
	const shop = makeShop();
	const before = shop.describeAll();
	chooseSetup(shop, ['npm ci']);
	await expect(makeReady(shop, 'spike')).rejects.toThrow('`npm ci` could not be started (ENOENT)');
	chooseSetup(shop, ['sh', '-c', 'seq 1 50; printf "10%%\\r\\033[31mno registry\\033[0m\\n" >&2; exit 3']);
	await expect(makeReady(shop, 'spike')).rejects.toThrow(/exited with code 3\n44\n[\s\d]+50\nno registry$/);
	expect(shop.describeAll()).toEqual(before);

	const reports = [];
	const script = 'mkdir vendor node_modules; echo "$0" > vendor/lib; touch node_modules/a gen.local';
	chooseSetup(shop, ['sh', '-c', script, '$(text); stays']);
	const path = await withSetupProgress({progress: line => reports.push(line)}, () => makeReady(shop, 'spike'));
	expect([reports[0], reports.at(-1)]).toEqual([expect.stringContaining('Setting up spike'), '']);
	expect(readFileSync(join(path, 'vendor/lib'), 'utf8')).toBe('$(text); stays\n');
	expect(await listUnsavedFiles(path)).toEqual([]);
	write(path, 'vendor/lib', 'patched');
	expect(await makeReady(shop, 'spike')).toBe(path);
	expect(await listUnsavedFiles(path)).toEqual(['vendor/lib']);
});
