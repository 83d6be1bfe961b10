import {execFileSync} from 'node:child_process';
import {fetchCodex} from './codex.js';
import {ensureProgram} from './programs.js';
import {ensureSshd} from './sshd.js';

export default async function setUp() {
	for (const program of ['git', 'tmux', 'gh']) ensureProgram(program);
	ensureProgram('ssh', 'openssh-client');
	ensureSshd();
	// Several test files need it, and must not install it at once.
	await fetchCodex();
	execFileSync(process.execPath, ['.scripts/build.js'], {stdio: 'inherit'});
}
