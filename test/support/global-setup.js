import {execFileSync} from 'node:child_process';
import {ensureProgram} from './programs.js';

export default function setUp() {
	for (const program of ['git', 'tmux', 'gh']) ensureProgram(program);
	execFileSync(process.execPath, ['.scripts/build.js'], {stdio: 'inherit'});
}
