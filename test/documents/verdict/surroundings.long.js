import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {which} from '../../support/programs.js';

test('a session whose worktree was removed is forked on its own branch, and the loss is said', async () => {
	const app = await startApp();
	const folder = join(app.project, '.claude/worktrees/spike');
	await app.git('worktree', 'add', folder);
	await app.git('-C', folder, 'commit', '--allow-empty', '-m', 'Try it');
	const head = await app.git('rev-parse', 'spike');
	await app.json('new', '--name=trial', '--', 'Try the spike.', {cwd: folder});
	await app.model.received('Try the spike.');
	await app.session('trial', 'idle');
	await app.json('stop', 'trial');
	await app.git('worktree', 'remove', '--force', folder);
	await app.json('work', 'start', 'SHOP-1');

	const {handoff} = await app.json('fork', 'trial', '--worktree', 'again', '--wait');
	expect(await app.git('rev-parse', 'again')).toBe(head);
	for (const document of [app.read(handoff.path), (await app.json('handoff', 'draft', 'trial')).document]) {
		expect(document).toContain(`- Branch: \`spike\`\n- HEAD: ${head}`);
		expect(document).toContain('is gone, and any uncommitted work in it is lost');
		expect(document).not.toContain('SHOP-1');
	}
	await app.git('switch', 'spike');
	expect(await app.json('handoff', 'status', handoff.id)).toMatchObject({
		task: 'spike',
		verdict: 'stale',
		reasons: [expect.stringMatching(/spike was gone .* lost/)],
	});
});

test('another work item is a conflict, and a worktree that goes with work in it is said', async () => {
	const app = await startApp();
	await app.json('work', 'start', 'SHOP-1');
	await app.json('handoff', 'write', 'Go on.');
	expect((await app.json('handoff', 'status')).verdict).toBe('fresh');
	await app.json('work', 'start', 'SHOP-2');
	expect(await app.json('handoff', 'status')).toMatchObject({
		verdict: 'conflict',
		reasons: ['it was written for work item SHOP-1, and the work here is on SHOP-2'],
	});

	const cwd = join(app.root, 'spike');
	await app.git('worktree', 'add', cwd);
	app.write(join(cwd, 'new.js'), '');
	await app.json('handoff', 'write', 'Go on.', {cwd});
	rmSync(cwd, {recursive: true});
	expect((await app.json('handoff', 'status', 'spike')).reasons).toContain(
		`its worktree ${cwd} is gone, and had 1 uncommitted file`,
	);
});

test("when git doubts the folder's owner, its reason is given and nothing is fresh", async () => {
	const app = await startApp({git: false});
	await app.json('handoff', 'write', '--task', 'outside', 'Before git.');
	await app.git('init');
	await app.commit('cart.js', '');
	await app.json('handoff', 'write', '--task', 'before', 'In git.');
	const bare = app.write('NOTES.md', 'No sidecar.');
	await app.json('handoff', 'track', bare);

	// Only root can give a folder away, so git's own switch for its tests stands in.
	const git = join(app.root, 'bin/git');
	rmSync(git);
	app.write(git, `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec '${which('git')}' "$@"\n`, {mode: 0o755});
	const {handoff} = await app.json('handoff', 'write', '--task', 'during', 'Refused.');
	expect(app.read(handoff.path)).toContain('dubious ownership');
	expect(app.read(handoff.path)).not.toContain('no commits');
	for (const name of ['outside', 'before', 'during', bare]) {
		const {verdict, reasons} = await app.json('handoff', 'status', name);
		expect(verdict).toMatch(/stale|untrusted/);
		expect(reasons.join()).toContain('dubious ownership');
	}
});
