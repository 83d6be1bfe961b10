import {execFileSync} from 'node:child_process';
import {existsSync, lstatSync, mkdirSync, realpathSync, rmSync} from 'node:fs';
import {join} from 'node:path';

// To install from a git URL, npm clones the repository and runs `npm install` in it, with `--global` passed on.
// That leaves out the build's tools, and links the clone, which is about to be deleted, where the package should go.
const {_PACOTE_NO_PREPARE_: inClone, npm_config_global_prefix: prefix = '', npm_execpath: npm} = process.env;
const target = join(prefix, 'lib/node_modules/forkline');
if (inClone && existsSync(target) && lstatSync(target).isSymbolicLink() && realpathSync(target) === process.cwd()) {
	rmSync(target);
	mkdirSync(target);
}
if (!existsSync('node_modules/esbuild')) {
	const flags = ['--global=false', '--location=project', '--prefix', '.', '--include=dev', '--ignore-scripts'];
	execFileSync(process.execPath, [npm, 'ci', ...flags], {stdio: ['ignore', 2, 2]});
}
await import('./build.js');
