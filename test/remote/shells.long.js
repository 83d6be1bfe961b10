// If `ssh box forkline` works, so does the machine. sshd and the shells are real.
import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {startFar} from '../support/far.js';
import {configure, configureServer} from '../support/far-api.js';
import {ensureProgram, which} from '../support/programs.js';

/** A far machine whose account has this shell and these files, and Forkline on the PATH that sshd gives. */
async function startWithShell(shell, files) {
	ensureProgram(shell);
	const near = await startApp({host: 'tmux'});
	const far = await startFar(near);
	const {HOME, TERM, ...variables} = far.env;
	const given = Object.entries({HOME, SHELL: which(shell), ...variables}).map(([name, value]) => `${name}=${value}`);
	const serverConfig = join(far.root, 'ssh/sshd_config');
	far.write(serverConfig, far.read(serverConfig).replace(/^SetEnv .*\n/m, ''));
	// A test cannot change the account's shell, so this hands the command on as sshd would.
	const start = `cd ${HOME}; exec env ${given.join(' ')} ${which(shell)} -c "$SSH_ORIGINAL_COMMAND"`;
	const login = far.write(join(far.root, 'login'), `#!/bin/sh\n${start}\n`, {mode: 0o755});
	configureServer(far, `SetEnv HOME=${far.root}`, `ForceCommand exec ${login}`);
	rmSync(join(HOME, '.profile'));
	for (const [name, text] of Object.entries(files)) far.write(join(HOME, name), `${text}\n`);
	return {near, far};
}

async function attachAndLeave(near) {
	await near.json('new', '--machine=box', '--name=tax', 'Round the tax.');
	const terminal = await near.attach('box:tax', 'Done.');
	await terminal.press('F12');
	await terminal.sees('Left box:tax');
}

test.each([
	['bash', '.bash_profile', 'exec dash'],
	['bash', '.bash_profile', 'echo Hello; exit 255'],
	['bash', '.bash_profile', '[ -z "$TMUX" ] && exec tmux new-session -A -s main'],
	['bash', '.bash_profile', '[ -z "$TMUX" ] && [ -n "$SSH_TTY" ] && exec tmux new-session -A -s main'],
	['bash', '.bash_profile', 'sleep 500'],
	['dash', '.profile', '[ -t 1 ] && exec bash'],
	['zsh', '.zprofile', 'case $TERM in xterm*) exit; esac'],
	['zsh', '.zshenv', 'printf Hello; [ -t 0 ] || read answer'],
	['fish', '.config/fish/config.fish', 'if status is-login; exec dash; end'],
	['tcsh', '.cshrc', 'echo Hello'],
])('%s with %s of `%s`', async (shell, file, text) => {
	const {near} = await startWithShell(shell, {[file]: text});
	expect((await near.run('ssh', ['box', 'forkline', '--version'])).stdout).toMatch(/\d+\.\d+\.\d+$/);
	const {message} = await near.refusal('machine', 'add', 'box', 'box', '--path', 'gone');
	expect(message).toMatch(/not added:\n- the project was not found[^\n]*\n[^\n]*$/);
	await near.json('machine', 'add', 'box', 'box');
	await attachAndLeave(near);
});

test('a machine goes on working when its profile changes, and what csh lacks is named', async () => {
	const {near, far} = await startWithShell('bash', {});
	await near.json('machine', 'add', 'box', 'box');
	far.write(join(far.env.HOME, '.bash_profile'), 'exec dash\n');
	await attachAndLeave(near);

	const other = await startWithShell('tcsh', {});
	rmSync(join(other.far.root, 'bin/forkline'));
	const {message} = await other.near.refusal('machine', 'add', 'box', 'box');
	expect(message).toMatch(/not added:\n- Forkline was not found\n[^\n]*$/);
});

test("the user's accept-new takes a new host key, and still refuses one that has changed", async () => {
	const near = await startApp({host: 'tmux'});
	await startFar(near);
	configure(near, 'box', 'StrictHostKeyChecking accept-new');
	const knownHosts = join(near.root, 'ssh/known_hosts');
	near.write(knownHosts, `box ${near.read(join(near.root, 'ssh/user-key.pub'))}`);
	expect((await near.refusal('machine', 'add', 'box', 'box')).code).toBe('host-key-changed');
	near.write(knownHosts, '');
	expect((await near.json('machine', 'add', 'box', 'box')).machines).toMatchObject([{name: 'box'}]);
});

test('`machine add` says when Claude is not signed in, and finds a token that only an interactive shell has', async () => {
	const {near, far} = await startWithShell('zsh', {'.zshenv': '[ -n "$KEPT" ] || unset ANTHROPIC_AUTH_TOKEN'});
	const add = () => near.forkline(['machine', 'add', 'box', 'box']);
	expect(await add()).toMatchObject({
		exitCode: 0,
		stderr: expect.stringMatching(/not signed in; on box: .*`security unlock-keychain`.*`claude setup-token`/),
	});

	far.write(join(far.env.HOME, '.zshrc'), 'export KEPT=1 ANTHROPIC_AUTH_TOKEN=dummy\n');
	expect(await add()).toMatchObject({exitCode: 0, stderr: ''});
	await attachAndLeave(near);
});
