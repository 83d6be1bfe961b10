import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {buildSync} from 'esbuild';
import {execa} from 'execa';
import {describe, expect, onTestFinished, test} from 'vitest';
import {tryLock} from '../../source/system/lock.js';
import {isAlive, thisProcess} from '../../source/system/process.js';
import {eventually} from '../support/eventually.js';
import {ensureSandbox} from '../support/sandbox.js';
import {scratchFolder} from '../support/scratch.js';
import {checkout} from '../support/world.js';

/** The arguments of bubblewrap that run some code, with the functions of locks and processes, in a new pid namespace. */
function inNamespace(code, proc = ['--proc', '/proc']) {
	ensureSandbox();
	const outfile = join(scratchFolder(), 'inside.cjs');
	const contents = `import {tryLock} from './lock.js'; import {isAlive, isUnseen, signal, thisProcess} from './process.js'; ${code}`;
	buildSync({stdin: {contents, resolveDir: join(checkout, 'source/system')}, bundle: true, platform: 'node', outfile});
	return ['--dev-bind', '/', '/', '--unshare-pid', '--die-with-parent', ...proc, process.execPath, outfile];
}

describe.runIf(process.platform === 'linux')('across pid namespaces', () => {
	test('from inside, a process outside is unseen: it is not dead, keeps its lock and gets no signal', async () => {
		const folder = scratchFolder();
		tryLock(folder);
		const {pid, started} = thisProcess();
		const records = [thisProcess(), {pid, started}, {pid, started: 'rebooted.1'}];
		const code = `
			const records = ${JSON.stringify(records)};
			let refusal;
			try { signal(records[0], 'SIGCONT'); } catch (error) { refusal = error.message; }
			const locked = Boolean(tryLock(${JSON.stringify(folder)}));
			console.log(JSON.stringify({alive: records.map(isAlive), self: isAlive(thisProcess()), locked, refusal}));`;
		// A weaker sandbox keeps the outer /proc.
		for (const proc of [undefined, []]) {
			expect(JSON.parse((await execa('bwrap', inNamespace(code, proc))).stdout)).toEqual({
				alive: [true, true, false],
				self: true,
				locked: false,
				refusal: expect.stringContaining('cannot see'),
			});
		}
		expect(readdirSync(folder)).toHaveLength(1);
	});

	test('from outside, a process inside keeps its lock until it is killed', async () => {
		const folder = scratchFolder();
		const code = `tryLock(${JSON.stringify(folder)}); console.log(JSON.stringify(thisProcess())); process.stdin.resume();`;
		const sandbox = spawn('bwrap', inNamespace(code));
		onTestFinished(() => sandbox.kill('SIGKILL'));
		const holder = JSON.parse(await once(sandbox.stdout, 'data'));
		expect(isAlive(holder)).toBe(true);
		expect(tryLock(folder)).toBeUndefined();
		sandbox.kill('SIGKILL');
		await eventually(() => !isAlive(holder));
		expect(tryLock(folder)).toBeTypeOf('function');
	});
});
