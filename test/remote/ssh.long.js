// Further stories on real OpenSSH and real shells.

import {spawn} from 'node:child_process';
import {mkdirSync, renameSync, rmSync, statSync} from 'node:fs';
import {createServer} from 'node:net';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {socketPath} from '../../source/remote/shared-connection.js';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {addFar, connect, startFar} from '../support/far.js';
import {configure, findProcesses, openAdded} from '../support/far-api.js';
import {ensureProgram, which} from '../support/programs.js';
import {sshdCommand} from '../support/sshd.js';

const listOne = async (near, options = {}) => (await near.json('machine', 'list', options)).machines[0];

async function endConnections(near, mark = '[mux]') {
	for (const pid of await findProcesses(near, mark)) process.kill(pid, 'SIGTERM');
	await eventually(async () => (await findProcesses(near, mark)).length === 0);
}

/** A terminal that closes hangs up on the command in it, and with it on the ProxyCommand that it started. */
async function closeOnceAdded(shell) {
	await shell.sees(/Added box.*\nbash-[\d.]+[$#]/s);
	await shell.close();
}

/** A jump host can only lead to a port. This one is on loopback, and lasts as long as the test. */
async function listen(world) {
	const [program, ...args] = [...sshdCommand(), '-i', '-e', '-f', join(world.root, 'ssh/sshd_config')];
	const server = createServer({pauseOnConnect: true}, socket => {
		spawn(program, args, {stdio: [socket, socket, 'ignore']}).on('exit', () => socket.destroy());
	});
	await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
	onTestFinished(() => void server.close());
	return server.address().port;
}

const posix = bin => `echo Hello; read answer; PATH=${bin}:$PATH\n`;
const fish = bin => `echo Hello; read answer; set PATH ${bin} $PATH`;

test.each([
	['sh', '.profile', posix],
	['bash', '.bash_profile', posix],
	['bash', '.bashrc', bin => `case $- in *i*) ;; *) return;; esac\n${posix(bin)}`],
	['zsh', '.zprofile', posix],
	['zsh', '.zshrc', posix],
	['fish', '.config/fish/config.fish', bin => `if status is-login; ${fish(bin)}; end\n`],
	['fish', '.config/fish/conf.d/nvm.fish', bin => `if status is-interactive; ${fish(bin)}; end\n`],
])('%s finds Forkline by %s', async (name, file, script) => {
	ensureProgram(name);
	const near = await startApp();
	const far = await startFar(near);
	rmSync(join(far.env.HOME, '.profile'));
	// A test cannot change the account's shell, so this does what sshd does with it.
	const variables = `HOME=${far.env.HOME} PATH=/usr/bin:/bin TERM=xterm TMUX_TMPDIR=${far.env.TMPDIR} SHELL=${which(name)}`;
	const standIn = `[ "$1" = -G ] && exit; for last; do :; done; exec env -i ${variables} ${which(name)} -c "$last"`;
	near.write(join(near.root, 'bin/ssh'), `#!/bin/sh\n${standIn}\n`);
	const {message} = await near.refusal('machine', 'add', 'box', 'box');
	expect(message).toContain('Forkline was not found');
	expect(message).not.toContain('the project was not found');

	far.write(join(far.env.HOME, file), script(join(far.root, 'bin')));
	expect((await near.json('machine', 'add', 'box', 'box')).machines).toMatchObject([{path: far.project}]);
	await far.start('tax', 'Round the tax.');
	const terminal = await near.attach('box:tax');
	await terminal.press('F12');
	await terminal.sees('Left box:tax');
});

test('each jump host has its key checked, and only `machine add` at a terminal may ask anything', async () => {
	const near = await startApp();
	const far = await startFar(near);
	const [gate, inner] = [await startApp(), await startApp()];
	await connect(near, gate, 'gate');
	await connect(near, inner, 'inner');
	configure(near, 'gate', 'StrictHostKeyChecking no');
	for (const [host, world, jump] of [
		['inner', inner, 'gate'],
		['box', far, 'inner'],
	]) {
		const lines = [`Host ${host}`, 'HostName 127.0.0.1', `Port ${await listen(world)}`, `HostKeyAlias ${host}`];
		near.write(join(near.root, 'ssh/hosts', host), `${lines.join('\n')}\nProxyJump ${jump}\n`);
	}
	await near.json('machine', 'add', 'box', 'box');
	await endConnections(near);

	const knownHosts = join(near.root, 'ssh/known_hosts');
	near.write(knownHosts, near.read(knownHosts).replace(/^gate .*\n/m, ''));
	expect(await listOne(near)).toMatchObject({reachable: false, problem: {hint: expect.stringContaining('jump host')}});

	await near.run('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'quince jam', '-f', join(near.root, 'ssh/user-key')]);
	const terminal = await near.terminal([which('bash'), '--norc']);
	await terminal.type(`node ${near.cli} machine list\r`);
	expect(await terminal.sees('not reachable')).not.toMatch(/passphrase|yes\/no/);
	await terminal.type(`node ${near.cli} machine add box box\r`);
	await terminal.sees('yes/no');
	await terminal.type('yes\r');
	for (const count of [1, 2, 3]) {
		await terminal.sees(new RegExp(`(passphrase.*){${count}}`, 's'));
		await terminal.type('quince jam\r');
	}
	await closeOnceAdded(terminal);
	expect(await listOne(near)).toMatchObject({reachable: true});
});

test('a machine that wants a secret says so, and is reached once the user has signed in', async () => {
	const near = await startApp();
	await startFar(near);
	await near.run('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'quince jam', '-f', join(near.root, 'ssh/user-key')]);
	expect((await near.refusal('machine', 'add', 'box', 'box')).code).toBe('needs-sign-in');
	const shell = await near.terminal([which('bash'), '--norc']);
	await shell.type(`node ${near.cli} machine add box box\r`);
	await shell.sees('passphrase');
	await shell.type('quince jam\r');
	await closeOnceAdded(shell);
	expect(await listOne(near)).toMatchObject({reachable: true});
	await endConnections(near, 'ControlPersist=8h');
	expect((await listOne(near)).problem.code).toBe('needs-sign-in');
});

test('first connections may race, a shared one may hang, and the state folder may have a long name', async () => {
	const near = await startApp();
	await addFar(near);
	await endConnections(near);
	const raced = await Promise.all([1, 2, 3].map(() => listOne(near)));
	expect(raced.map(({problem}) => problem)).toEqual([null, null, null]);
	const masters = await findProcesses(near, '[mux]');
	expect(masters).toHaveLength(1);

	process.kill(masters[0], 'SIGSTOP');
	expect((await openAdded(near).overview()).sessions).toEqual([]);

	process.env.FORKLINE_HOME = join(near.root, `a long name ${'x'.repeat(100)}`);
	mkdirSync(process.env.FORKLINE_HOME);
	const socket = socketPath('box');
	expect(socket.length).toBeLessThan(87);
	expect(statSync(join(socket, '..')).mode & 0o077).toBe(0);
	const moved = {env: {FORKLINE_HOME: process.env.FORKLINE_HOME}};
	delete process.env.FORKLINE_HOME;
	await near.json('machine', 'add', 'box', 'box', moved);
	expect(statSync(socket).isSocket()).toBe(true);
	await near.json('machine', 'remove', 'box', moved);
	await eventually(() => !statSync(socket, {throwIfNoEntry: false}));
});

test('a silent link ends a watch and an attach, leaves the terminal sane, and does not hold up the list', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near);
	far.write(join(far.env.HOME, '.profile'), `ps -o ppid= -p $PPID >>${far.root}/sshd-pids\n`, {flag: 'a'});
	const {pid} = await far.start('tax');
	const events = openAdded(near).watch();
	await eventually(() => events.length > 0);
	const terminal = await near.terminal([which('bash'), '--norc']);
	await terminal.type(`node ${near.cli} attach box:tax; stty -a | tr ' ' '\\n' | grep -x -e echo -e icanon\r`);
	await terminal.sees(/^❯/m);
	const modes = () => terminal.format('#{alternate_on} #{mouse_any_flag} #{keypad_cursor_flag} #{cursor_flag}');
	expect(await modes()).toMatch(/^1 1 1/);

	// The far end of the pipes stops, as a network does when a laptop is shut.
	const servers = new Set(far.read(join(far.root, 'sshd-pids')).match(/\d+/g).map(Number));
	for (const server of servers) process.kill(server, 'SIGSTOP');
	expect((await listOne(near)).problem.message).toContain('no answer within 8 s');
	expect(await eventually(() => events.find(({isLost}) => isLost))).toMatchObject({code: 'unreachable'});
	await terminal.sees('link to box was lost', /^icanon\necho$/m);
	expect(await modes()).toBe('0 0 0 1');
	for (const server of servers) process.kill(server, 'SIGKILL');
	expect(await far.sessions()).toMatchObject([{pid, status: 'idle'}]);
});

test('a machine whose identity has changed is refused until it is added again', async () => {
	const near = await startApp();
	const far = await addFar(near);
	renameSync(join(far.state, 'machine.json'), join(far.state, 'old.json'));
	expect((await listOne(near)).problem.code).toBe('machine-changed');
	await near.json('machine', 'add', 'box', 'box');
	expect((await listOne(near)).reachable).toBe(true);
	await connect(near, near, 'self');
	expect((await near.refusal('machine', 'add', 'self', 'self')).code).toBe('same-machine');
});
