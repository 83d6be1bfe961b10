import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';

/** A Claude Code that gives its version and fails at all else. */
const brokenClaude = `#!/bin/sh
[ "$1" = --version ] && echo "2.1.300 (Claude Code)" && exit
echo "the daemon is down" >&2
exit 1
`;

test('a worktree stays while git or the list of sessions fails, and doctor says which', async () => {
	const app = await startApp();
	const {cwd} = await app.start('spike', undefined, '--worktree=spike');
	const finding = async (name, options = {}) =>
		JSON.parse((await app.forkline(['--json', 'doctor'], options)).stdout).checks.find(check => check.name === name);
	const withoutClaude = {env: {FORKLINE_CLAUDE: '/no/such/claude'}};
	const withBrokenClaude = {env: {FORKLINE_CLAUDE: app.write(join(app.root, 'broken'), brokenClaude, {mode: 0o755})}};

	app.write('.git/worktrees/spike/index', 'junk');
	expect((await app.json('preview', 'spike')).dirty).toBeNull();
	expect(await app.refusal('diff', 'spike')).toMatchObject({code: 'git-failed'});
	expect(await finding('git', {cwd})).toMatchObject({status: 'problem', detail: expect.stringContaining('index')});
	await app.json('stop', 'spike');
	expect(await app.refusal('worktree', 'remove', 'spike', '--yes')).toMatchObject({code: 'git-failed'});
	expect(await app.refusal('worktree', 'list', {env: {PATH: app.env.HOME}})).toMatchObject({code: 'git-failed'});
	await app.git('-C', cwd, 'read-tree', 'HEAD');

	expect(await finding('sessions')).toMatchObject({status: 'ok'});
	expect(await finding('sessions', withBrokenClaude)).toMatchObject({
		status: 'warning',
		detail: expect.stringContaining('the daemon is down'),
	});
	expect(await app.refusal('worktree', 'remove', 'spike', '--yes', withBrokenClaude)).toMatchObject({
		code: 'sessions-unknown',
		message: expect.stringContaining('the daemon is down'),
	});

	// With no agent installed, only a session that the journal has as running leaves any doubt.
	await app.start('checkout');
	expect(await app.refusal('worktree', 'remove', 'spike', '--yes', withoutClaude)).toMatchObject({
		code: 'sessions-unknown',
	});
	await app.json('stop', 'checkout');
	await app.json('worktree', 'remove', 'spike', '--yes', withoutClaude);
	expect(existsSync(cwd)).toBe(false);
});
