import {readFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {afterEach, describe, expect, test, vi} from 'vitest';
import {launchEnvironment} from '../../source/system/environment.js';
import {startTimeByPs} from '../../source/system/process.js';
import {run, runSync} from '../../source/system/run.js';
import {scratchFolder} from '../support/scratch.js';

afterEach(() => vi.unstubAllEnvs());

describe.each([
	['run', run],
	['runSync', runSync],
])('%s', (_, runChild) => {
	const shell = (script, options) => runChild('/bin/sh', ['-c', script], {action: 'try', ...options});

	test('gives the child its input, folder and environment, and returns its output', async () => {
		const cwd = scratchFolder();
		const result = await shell('read line; echo "$line $WORD $PWD"', {input: 'é\n', cwd, env: {WORD: 'two'}});
		expect(result).toEqual({ok: true, value: `é two ${cwd}\n`});
	});

	test('judges a child that reads none of its input by its exit code', async () => {
		expect(await shell('exit 0', {input: 'x'.repeat(2_000_000)})).toEqual({ok: true, value: ''});
	});

	test('returns each kind of failure as a value', async () => {
		const complaint = {ok: false, kind: 'failed', exitCode: 3, reason: 'no', stdout: 'half\n', stderr: 'no'};
		expect(await shell('echo half; echo no >&2; exit 3')).toEqual(complaint);
		expect(await shell('exit 4')).toMatchObject({kind: 'failed', reason: 'it exited with code 4'});
		expect(await shell('kill $$')).toMatchObject({kind: 'failed', reason: 'it was ended by SIGTERM'});
		expect(await shell('exec sleep 60', {timeout: 50})).toMatchObject({kind: 'timed-out'});
		expect(await shell('a \0 cannot be passed')).toMatchObject({kind: 'not-started'});
		expect(await runChild(join(scratchFolder(), 'missing'), [], {action: 'try'})).toMatchObject({
			kind: 'not-started',
			reason: 'it could not be started (ENOENT)',
		});
	});

	test('FORKLINE_DEBUG logs each child, and none of its arguments, input or output', async () => {
		const path = join(scratchFolder(), 'debug.log');
		vi.stubEnv('FORKLINE_DEBUG', path);
		await shell('cat; echo hunter2', {input: 'hunter2'});
		await shell('echo hunter2 >&2; exit 3');
		const lines = readFileSync(path, 'utf8').trim().split('\n');
		const entry = {at: expect.any(String), parent: process.pid, program: 'sh', action: 'try'};
		expect(lines.map(line => JSON.parse(line))).toEqual([
			{...entry, milliseconds: expect.any(Number), failure: null},
			{...entry, milliseconds: expect.any(Number), failure: 'it exited with code 3'},
		]);
	});

	test('a log that cannot be written stops nothing', async () => {
		vi.stubEnv('FORKLINE_DEBUG', scratchFolder());
		expect(await shell('echo fine')).toEqual({ok: true, value: 'fine\n'});
	});
});

test('a child in another folder gets the same debug log', () => {
	vi.stubEnv('FORKLINE_DEBUG', 'debug.log');
	expect(launchEnvironment().FORKLINE_DEBUG).toBe(resolve('debug.log'));
});

test('`ps` gives a start time that can be part of a file name', () => {
	expect(startTimeByPs(process.pid)).toMatch(/^\w{3}\.\w{3}(\.\d+){5}$/);
});
