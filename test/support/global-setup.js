import {execFileSync} from 'node:child_process';
import {ensureProgram} from './programs.js';
import {ensureSshd} from './sshd.js';

export default function setUp() {
	for (const program of ['git', 'tmux', 'gh']) ensureProgram(program);
	ensureProgram('ssh', 'openssh-client');
	ensureSshd();
	execFileSync(process.execPath, ['.scripts/build.js'], {stdio: 'inherit'});
}
