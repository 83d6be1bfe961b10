// The states of a repository that can be carried, and those that are refused before anything is made.
import {randomBytes} from 'node:crypto';
import {existsSync, mkdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addEndedSession, addQuickAgent, describeChanges} from '../../support/carry.js';
import {makeCutter} from '../../support/cutter.js';
import {addFar, cloneInto} from '../../support/far.js';
import {scribeMark} from '../../support/script.js';

const quickly = ['--machine', 'box', '--no-model', '--agent', 'quick', '--wait'];

test('what cannot be carried is refused before a scribe starts', async () => {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	await addEndedSession(near, 'cart');
	const refusal = async (...flags) => (await near.refusal('fork', 'cart', '--machine', 'box', ...flags)).code;
	const replaceFarRepository = async (...commands) => {
		rmSync(join(far.project, '.git'), {recursive: true, force: true});
		for (const command of commands) await far.git(...command);
	};

	expect((await near.refusal('fork', 'cart', '--machine', 'nowhere')).code).toBe('not-found');
	expect(await refusal('--agent', 'codex')).toBe('agent-missing');
	expect(await refusal('--worktree', 'main')).toBe('branch-exists');
	expect(await refusal('--worktree', 'a..b')).toBe('bad-branch');
	expect(await refusal('--claude-arg=--resume')).toBe('usage');
	cutter.takeDown();
	expect(await refusal()).toBe('unreachable');
	cutter.reset();
	await replaceFarRepository();
	expect(await refusal()).toBe('no-commits');
	await replaceFarRepository(['init']);
	expect(await refusal()).toBe('no-commits');
	await replaceFarRepository(['init'], ['commit', '--allow-empty', '-m', 'Another project']);
	expect(await refusal()).toBe('wrong-repository');
	await cloneInto(near, far);

	await near.git('init', 'inner');
	near.write('inner/a.txt', 'a');
	expect(await refusal('--with-changes')).toBe('dirty-submodule');
	await near.git('-C', 'inner', 'add', '.');
	await near.git('-C', 'inner', 'commit', '-m', 'Not pushed');
	await near.git('add', 'inner');
	await near.git('commit', '-m', 'Add a submodule');
	expect(await refusal()).toBe('dirty-submodule');
	rmSync(join(near.project, 'inner'), {recursive: true});
	await near.git('reset', '--hard', 'HEAD~');

	await near.commit('.gitattributes', '*.psd filter=lfs\n');
	near.write('logo.psd', 'a picture');
	expect(await refusal('--with-changes')).toBe('lfs');
	await near.commit('logo.psd', 'a picture');
	expect(await refusal()).toBe('lfs');
	await near.git('reset', '--hard', 'HEAD~2');

	await near.git('switch', '-c', 'other');
	await near.commit('cart.js', 'theirs');
	await near.git('switch', 'main');
	await near.commit('cart.js', 'ours');
	await near.run('git', ['merge', 'other'], {reject: false});
	expect(await refusal('--with-changes')).toBe('conflicted');
	rmSync(join(near.project, '.git'), {recursive: true});
	expect(await refusal()).toBe('no-commits');

	expect([await near.handoffs(), await far.handoffs()]).toEqual([[], []]);
	expect(near.model.requests.filter(({last}) => last.includes(scribeMark))).toEqual([]);
	expect(existsSync(`${far.project}.worktrees`)).toBe(false);
});

test('a shallow clone, a detached HEAD, a subfolder, a worktree and large files are carried', async () => {
	const near = await startApp({host: 'tmux'});
	await near.commit('big.bin', randomBytes(2 ** 20));
	await near.commit('web/app.js', 'export {};\n');
	await near.commit('thing/part.txt', 'part\n');
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	rmSync(far.project, {recursive: true});
	await far.run('git', ['clone', '--depth=1', `file://${near.project}`, far.project], {cwd: far.root});
	addQuickAgent(far);
	const judge = ({handoff, session}) => far.json('handoff', 'status', handoff.id, {cwd: session.cwd});
	await near.json('new', '--name=web', '--', 'Style the page.', {cwd: join(near.project, 'web')});
	await near.model.received('Style the page.');
	await near.session('web', 'idle');

	// Only what the far side lacks is sent, and what stays behind is named.
	await near.git('switch', '--detach');
	await near.commit('web/style.css', 'a {}\n');
	near.write('draft.txt', 'left behind');
	await far.git('branch', 'page');
	cutter.reset();
	const first = await near.json('fork', 'web', '--task', 'page', ...quickly);
	expect(cutter.passed().out).toBeLessThan(100_000);
	expect(first.session.cwd).toBe(`${far.project}.worktrees/page-2/web`);
	expect(await judge(first)).toMatchObject({verdict: 'drifted', drift: {files: ['draft.txt']}});
	expect((await judge(first)).reasons.join()).toContain('left 1 uncommitted file on the other machine');

	// A folder becomes a link, a file a folder, and a file that git no longer tracks is ignored.
	rmSync(join(near.project, 'thing'), {recursive: true});
	symlinkSync('web', join(near.project, 'thing'));
	rmSync(join(near.project, 'cart.js'));
	mkdirSync(join(near.project, 'cart.js'));
	near.write('cart.js/index.js', 'export {};\n');
	near.write('.gitignore', 'big.bin\n');
	await near.git('rm', '--cached', 'big.bin');
	near.write('video.bin', randomBytes(9 * 2 ** 20));
	const command = ['fork', 'web', '--task', 'video', '--with-changes', ...quickly];
	cutter.cutAfter('out', 8 * 2 ** 20);
	expect((await near.refusal(...command)).code).toBe('unreachable');
	cutter.reset();
	const second = await near.json(...command);
	expect(cutter.passed().out).toBeLessThan(9 * 2 ** 20);
	const top = join(second.session.cwd, '..');
	expect(await describeChanges(far, top)).toEqual(await describeChanges(near));
	expect(existsSync(join(top, 'big.bin'))).toBe(false);
	// The large file is known to be the same, and the ignored one to be absent.
	expect(await judge(second)).toMatchObject({verdict: 'drifted', drift: {files: ['big.bin']}});

	// The new branch is the fork's own, so it can be landed there.
	await near.git('add', '--all');
	await near.git('commit', '-m', 'Put the changes away');
	rmSync(join(near.project, 'big.bin'));
	await near.git('switch', 'main');
	const side = await addEndedSession(near, 'side', 'Work on the side.', '--worktree', 'side');
	near.write(join(side.cwd, 'side.js'), 'export {};\n');
	await near.git('-C', side.cwd, 'add', '.');
	await near.git('-C', side.cwd, 'commit', '-m', 'Add the side');
	const third = await near.json('fork', 'side', ...quickly);
	expect(await judge(third)).toMatchObject({verdict: 'fresh', currentBranch: 'side'});
	await far.forkline(['stop', third.session.id]);
	await far.json('worktree', 'land', 'side', '-y');
	expect([existsSync(join(far.project, 'side.js')), existsSync(third.session.cwd)]).toEqual([true, false]);
});
