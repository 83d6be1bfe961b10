// npm passes `--global` on to the install that it runs in a git clone, so the build's tools may be missing here.
import {execFileSync} from 'node:child_process';
import {existsSync} from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
	const flags = ['--global=false', '--location=project', '--prefix', '.', '--include=dev', '--ignore-scripts'];
	execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], {stdio: ['ignore', 2, 2]});
}
await import('./build.js');
