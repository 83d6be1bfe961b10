import {execFileSync} from 'node:child_process';
import {fetchCodex} from './codex.js';
import {fetchGemini} from './outside-package.js';
import {ensureProgram} from './programs.js';
import {ensureSshd} from './sshd.js';

export default async function setUp({vite}) {
	for (const program of ['git', 'tmux', 'gh']) ensureProgram(program);
	ensureProgram('ssh', 'openssh-client');
	ensureSshd();
	// Several test files need each, and must not install it at once.
	await fetchCodex();
	if (vite.config.mode === 'agents') await fetchGemini();
	execFileSync(process.execPath, ['.scripts/build.js'], {stdio: 'inherit'});
}
