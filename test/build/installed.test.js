import {cpSync, mkdtempSync, readdirSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {execa} from 'execa';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {doTheMainJob} from '../support/main-job.js';
import {checkout} from '../support/world.js';

const scratch = mkdtempSync(join(tmpdir(), 'forkline-install-'));
const copy = join(scratch, 'copy');
afterAll(() => rmSync(scratch, {recursive: true, force: true}));

// npm needs this machine's own settings to reach its registry, but not those of the `npm test` around it.
const env = Object.fromEntries(
	Object.entries(process.env).filter(
		([name]) => !/^(npm_(package|lifecycle|config_(local_)?prefix)|GIT_(DIR|INDEX_FILE|WORK_TREE)|NODE_ENV)/.test(name),
	),
);
const run = (program, args) => execa(program, args, {cwd: copy, env, extendEnv: false});

beforeAll(async () => {
	cpSync(checkout, copy, {recursive: true, filter: path => !/\/(node_modules|\.git)$/.test(path)});
	await run('git', ['init', '--quiet']);
	await run('git', ['add', '--all']);
	await run('git', [
		'-c',
		'user.name=Test',
		'-c',
		'user.email=test@example.com',
		'-c',
		'commit.gpgsign=false',
		'commit',
		'--no-verify',
		'-m',
		'Copy',
	]);
});

const origins = {
	async 'npm pack'() {
		const packed = await run('npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', scratch]);
		return join(scratch, JSON.parse(packed.stdout)[0].filename);
	},
	'a git URL': () => `git+file://${copy}`,
};

describe.each([
	['npm pack', 'tmux'],
	['a git URL', 'background'],
])('installed from %s', (origin, host) => {
	const prefix = join(scratch, origin.replaceAll(' ', '-'));
	beforeAll(async () => {
		await run('npm', ['install', '--global', '--prefer-offline', '--prefix', prefix, await origins[origin]()]);
	}, 300_000);

	test('holds the bundle and nothing else', () => {
		const folder = join(prefix, 'lib/node_modules/forkline');
		expect(readdirSync(folder).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
		expect(readdirSync(folder, {recursive: true}).filter(path => /\.node$|demo|claude-code/.test(path))).toEqual([]);
	});

	test(`does the main job through the screen on ${host}`, async () => {
		const app = await startApp({host, cli: join(prefix, 'bin/forkline')});
		await doTheMainJob(app, host === 'tmux' ? ['C-b', 'd'] : ['C-z']);
	});
});
