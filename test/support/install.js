// Installs this checkout as a user would, under a scratch prefix.
import {cpSync, mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {execa} from 'execa';
import {afterAll, beforeAll} from 'vitest';
import {checkout} from './world.js';

// npm needs this machine's own settings to reach its registry, but not those of the `npm test` around it.
const env = Object.fromEntries(
	Object.entries(process.env).filter(
		([name]) => !/^(npm_(package|lifecycle|config_(local_)?prefix)|GIT_(DIR|INDEX_FILE|WORK_TREE)|NODE_ENV)/.test(name),
	),
);

const committer = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

/** Each makes what `npm install` is given, from a copy of the checkout. */
const origins = {
	async 'npm pack'(copy, run) {
		const packed = await run('npm', ['pack', '--ignore-scripts', '--json']);
		return join(copy, JSON.parse(packed.stdout)[0].filename);
	},
	async 'a git URL'(copy, run) {
		await run('git', ['init', '--quiet']);
		await run('git', ['add', '--all']);
		await run('git', [...committer, 'commit', '--no-verify', '-m', 'Copy']);
		return `git+file://${copy}`;
	},
};

/** The package is there for the tests of the file or group that calls this. */
export function useInstalledPackage(origin) {
	const scratch = mkdtempSync(join(tmpdir(), 'forkline-install-'));
	const [copy, prefix] = [join(scratch, 'copy'), join(scratch, 'prefix')];
	const run = (program, args) => execa(program, args, {cwd: copy, env, extendEnv: false});
	beforeAll(async () => {
		cpSync(checkout, copy, {recursive: true, filter: path => !/\/(node_modules|\.git)$/.test(path)});
		await run('npm', ['install', '--global', '--prefer-offline', '--prefix', prefix, await origins[origin](copy, run)]);
	}, 300_000);
	afterAll(() => rmSync(scratch, {recursive: true, force: true}));
	return {folder: join(prefix, 'lib/node_modules/forkline'), cli: join(prefix, 'bin/forkline')};
}
