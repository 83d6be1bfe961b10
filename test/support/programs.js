import {spawnSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import {join} from 'node:path';

export const which = program =>
	process.env.PATH.split(':')
		.map(folder => join(folder, program))
		.find(existsSync);

const installers = {
	// Another test file may be installing something.
	'apt-get': name => [['update'], ['-o', 'DPkg::Lock::Timeout=200', 'install', '-y', name]],
	dnf: name => [['install', '-y', name]],
	apk: name => [['add', name]],
	pacman: name => [['-S', '--noconfirm', name]],
	zypper: name => [['install', '-y', name]],
	brew: name => [['install', name]],
};

/** Installs a missing program if that takes no password, and otherwise fails with the line to run. */
export function ensureProgram(program, packageName = program) {
	if (which(program)) return;
	const installer = Object.keys(installers).find(which);
	if (!installer) throw new Error(`${program} is missing. Install it, then run this again.`);
	const sudo = installer !== 'brew' && process.getuid() !== 0;
	const steps = installers[installer](packageName).map(args => [installer, ...args]);
	for (const step of steps) {
		const [command, ...args] = sudo ? ['sudo', '-n', ...step] : step;
		spawnSync(command, args, {stdio: ['ignore', 2, 2], env: {...process.env, DEBIAN_FRONTEND: 'noninteractive'}});
	}
	if (!which(program)) throw new Error(`${program} is missing. Run: ${sudo ? 'sudo ' : ''}${steps.at(-1).join(' ')}`);
}
