// Joins two worlds as two machines, through real OpenSSH with scratch keys.
import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {quote} from 'shell-quote';
import {startApp} from './app.js';
import {which} from './programs.js';
import {sshdCommand} from './sshd.js';

async function makeKey(world, name) {
	const path = join(world.root, 'ssh', name);
	world.write(join(world.root, 'ssh/.keep'), '');
	if (!existsSync(path)) await world.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path]);
	return {path, publicKey: readFileSync(`${path}.pub`, 'utf8')};
}

const append = (world, path, text) => world.write(path, text, {flag: 'a'});

/** Forkline and Node are on PATH only in a login shell, whose start-up file prints text. */
function prepareLogin(far) {
	const exports = Object.entries(far.env).flatMap(([name, value]) =>
		value === undefined || name === 'TERM' ? [] : [`export ${name}=${quote([value])}\n`],
	);
	far.write(join(far.env.HOME, '.profile'), `${exports.join('')}cd\nprintf 'Welcome back'\n`);
	far.write(join(far.root, 'bin/forkline'), `#!/bin/sh\nexec node ${quote([far.cli])} "$@"\n`, {mode: 0o755});
}

/**
 * Lets `near` reach `far` as the ssh destination `host`. `through` is a command that sshd's own is appended to, such
 * as one that delays or cuts the link. Call it again after `far.env` has changed.
 */
export async function connect(near, far, host, {through = []} = {}) {
	const [user, server] = [await makeKey(near, 'user-key'), await makeKey(far, 'host-key')];
	const [nearFolder, farFolder] = [join(near.root, 'ssh'), join(far.root, 'ssh')];
	prepareLogin(far);
	append(far, join(farFolder, 'authorized_keys'), user.publicKey);
	const settings = [
		`HostKey ${server.path}`,
		`AuthorizedKeysFile ${farFolder}/authorized_keys`,
		`SetEnv HOME=${far.env.HOME} ZDOTDIR=${far.env.HOME}`,
		'StrictModes no',
		'UsePAM no',
		'PermitUserRC no',
		'PrintLastLog no',
		'PrintMotd no',
		'LogLevel QUIET',
	];
	const serverConfig = far.write(join(farFolder, 'sshd_config'), `${settings.join('\n')}\n`);
	append(near, join(nearFolder, 'known_hosts'), `${host} ${server.publicKey}`);
	const proxy = quote([...through, ...sshdCommand(), '-i', '-e', '-f', serverConfig]);
	near.write(join(nearFolder, 'hosts', host), `Host ${host}\nProxyCommand ${proxy}\n`);
	const defaults = [
		`Include ${nearFolder}/hosts/*`,
		'Host *',
		// No destination may lead out of the test.
		'ProxyCommand false',
		`IdentityFile ${user.path}`,
		'IdentitiesOnly yes',
		'IdentityAgent none',
		`UserKnownHostsFile ${nearFolder}/known_hosts`,
		'GlobalKnownHostsFile none',
	];
	const config = near.write(join(nearFolder, 'config'), `${defaults.join('\n')}\n`);
	// ssh finds its config by the account, whatever HOME says.
	near.write(join(near.root, 'bin/ssh'), `#!/bin/sh\nexec ${quote([which('ssh'), '-F', config])} "$@"\n`, {
		mode: 0o755,
	});
}

/** Gives `far` a clone of `near`'s project, with no remote. */
export async function cloneInto(near, far) {
	rmSync(far.project, {recursive: true});
	await far.run('git', ['clone', '--quiet', '--no-local', near.project, far.project], {cwd: far.root});
	await far.git('remote', 'remove', 'origin');
}

/** A second machine with a clone of the project, which lasts as long as the current test. It is not yet added. */
export async function startFar(near, host = 'box', {through, ...options} = {}) {
	const far = await startApp({host: 'tmux', cli: near.cli, git: false, ...options});
	await cloneInto(near, far);
	await connect(near, far, host, {through});
	return far;
}

/** The same, added under the name of its destination. */
export async function addFar(near, name = 'box', options = {}) {
	const far = await startFar(near, name, options);
	await near.json('machine', 'add', name, name, '--path', far.project);
	return far;
}
