// A small disk of the test's own, in a mount namespace. It needs util-linux, and user namespaces to be allowed.
import {once} from 'node:events';
import {chmodSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {startApp} from '../support/app.js';

async function onOwnDisk() {
	const app = await startApp();
	const disk = join(app.root, 'disk');
	mkdirSync(disk);
	const mounting = 'mount -t tmpfs -o size=40m none "$0" && echo mounted && exec sleep 600';
	const holder = app.run('unshare', ['--map-root-user', '--mount', 'sh', '-c', mounting, disk], {reject: false});
	onTestFinished(() => void holder.kill());
	const said = await Promise.race([once(holder.stdout, 'data'), holder.then(({stderr}) => stderr)]);
	expect(String(said)).toBe('mounted\n');
	const inside = (...argv) =>
		app.run(
			'nsenter',
			[
				'--target',
				String(holder.pid),
				'--user',
				'--mount',
				'--preserve-credentials',
				'env',
				'-C',
				disk,
				`HOME=${disk}`,
				...argv,
			],
			{reject: false},
		);
	const json = async (...args) => JSON.parse((await inside(process.execPath, app.cli, '--json', ...args)).stdout);
	const {handoff} = await json('handoff', 'write', 'The first note.');
	const findings = async () =>
		(await json('doctor')).checks.filter(({name, status}) => status !== 'ok' && name !== 'git');
	return {disk, inside, json, handoff, findings};
}

const writing = [['handoff', 'write', 'The second note.'], ['config', 'set', 'mouse', 'false'], ['new']];

test.each([
	['disk-full', () => ['dd', 'if=/dev/zero', 'of=fill', 'bs=4k'], () => ['rm', 'fill']],
	['read-only', disk => ['mount', '-o', 'remount,bind,ro', disk], disk => ['mount', '-o', 'remount,bind,rw', disk]],
])('%s: writing is refused with that cause, reading goes on, and nothing is lost', async (code, fault, cure) => {
	const {disk, inside, json, handoff, findings} = await onOwnDisk();
	await inside(...fault(disk));
	for (const args of writing) {
		const {error} = await json(...args);
		expect([args, error.code, /: \/.*/.exec(error.message)?.[0].includes(disk) ?? true]).toEqual([args, code, true]);
	}
	expect((await json('handoffs')).handoffs).toMatchObject([{id: handoff.id, state: 'ready', generation: 1}]);
	expect(await findings()).toMatchObject([{name: 'disk', status: 'problem'}]);
	await inside(...cure(disk));
	expect((await inside('cat', handoff.path)).stdout).toContain('The first note.');
	expect([await findings(), (await json(...writing[0])).generation]).toEqual([[], 2]);
});

test('a document that may not be read is refused with that cause, for root too', async () => {
	const app = await startApp();
	chmodSync(app.write('plan.md', '# Plan'), 0);
	// With no user mapped, a process keeps its files and loses root's right to read any.
	const refusal = async (...args) =>
		JSON.parse(
			(await app.run('unshare', ['--user', process.execPath, app.cli, '--json', ...args], {reject: false})).stdout,
		).error.message;
	expect(await refusal('open', 'plan.md')).toMatch(/plan\.md cannot be read/);
	expect(await refusal('handoff', 'check', 'plan.md')).toMatch(
		/permission was denied: .*plan\.md|plan\.md cannot be read/,
	);
	expect(await app.sessions()).toEqual([]);
});
