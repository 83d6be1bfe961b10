// OpenSSH's own server, run once for each connection on the pipes of a ProxyCommand. It has no port and is no service.
import {execFileSync} from 'node:child_process';
import {existsSync, mkdirSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {cacheFolder} from './outside-package.js';
import {which} from './programs.js';

const unpacked = cacheFolder('openssh-server');

const findInstalled = () => [which('sshd'), '/usr/sbin/sshd'].find(path => path && existsSync(path));

/** Installing Debian's package would start a service, so it is only unpacked. */
function unpackDebianPackage() {
	if (!which('apt-get')) throw new Error("sshd is missing. Install OpenSSH's server, then run this again.");
	mkdirSync(unpacked, {recursive: true});
	const run = (program, ...args) => execFileSync(program, args, {cwd: unpacked, stdio: ['ignore', 2, 2]});
	if (process.getuid() === 0) run('apt-get', 'update');
	run('apt-get', 'download', 'openssh-server', 'libwrap0');
	for (const name of readdirSync(unpacked).filter(each => each.endsWith('.deb'))) run('dpkg-deb', '-x', name, '.');
}

/** As root, sshd does not start without the empty folder and the account that it drops its privileges to. */
function prepareForRoot() {
	mkdirSync('/run/sshd', {recursive: true});
	if (/^sshd:/m.test(readFileSync('/etc/passwd', 'utf8'))) return;
	execFileSync('useradd', ['--system', '--home-dir', '/run/sshd', '--shell', '/usr/sbin/nologin', 'sshd']);
}

export function ensureSshd() {
	if (!findInstalled() && !existsSync(join(unpacked, 'usr/sbin/sshd'))) unpackDebianPackage();
	if (process.platform === 'linux' && process.getuid() === 0) prepareForRoot();
}

/** The words that start sshd. */
export function sshdCommand() {
	const installed = findInstalled();
	if (installed) return [installed];
	const libraries = join(unpacked, 'usr/lib');
	const folders = readdirSync(libraries).map(name => join(libraries, name));
	return ['env', `LD_LIBRARY_PATH=${folders.join(':')}`, join(unpacked, 'usr/sbin/sshd')];
}
