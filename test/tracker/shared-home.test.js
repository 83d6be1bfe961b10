import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {storeOf} from '../support/files.js';
import {ensureSandbox} from '../support/sandbox.js';

/** Runs a command on a simulated second computer: the same files, and its own name, ids, processes and tmux. */
function addComputer(app, name) {
	ensureSandbox();
	const bootId = app.write(join(app.root, 'boot-id'), 'bbbbbbbb-0000-0000-0000-000000000000\n');
	const machineId = app.write(join(app.root, 'machine-id'), `${'b'.repeat(32)}\n`);
	const place = [
		...['--dev-bind', '/', '/', '--unshare-pid', '--unshare-uts', '--hostname', name, '--proc', '/proc'],
		...['--ro-bind', bootId, '/proc/sys/kernel/random/boot_id', '--ro-bind', machineId, '/etc/machine-id'],
		...['--tmpfs', app.env.TMUX_TMPDIR],
	];
	return async (...args) => {
		const {stdout, stderr} = await app.run('bwrap', [...place, process.execPath, app.cli, '--json', ...args], {
			reject: false,
		});
		expect(stdout, stderr).not.toBe('');
		return JSON.parse(stdout);
	};
}

test.runIf(process.platform === 'linux')(
	'a second computer with this home folder leaves its sessions alone',
	async () => {
		const app = await startApp({host: 'tmux'});
		const onBirch = addComputer(app, 'birch');
		const {pid} = await app.start('checkout');
		const readJournal = () => app.read(join(storeOf(app), 'journal.jsonl'));

		const [seen] = (await onBirch('list')).sessions;
		expect(seen).toMatchObject({status: 'idle', cutOff: false, takesMessages: false, computer: expect.any(String)});
		const elsewhere = {code: 'elsewhere', hint: expect.stringContaining(`forkline doctor --down ${seen.computer}`)};
		for (const command of [['stop'], ['attach'], ['send', 'Hello.']])
			expect((await onBirch(command[0], 'checkout', ...command.slice(1))).error).toMatchObject(elsewhere);
		expect((await onBirch('resume', 'checkout')).error).toBeDefined();
		await onBirch('resume', '--all');
		expect(readJournal().match(/run\.(started|ended)/g)).toEqual(['run.started']);
		expect(await app.session('checkout')).toMatchObject({status: 'idle', pid, computer: null});

		process.kill(pid, 'SIGKILL');
		await onBirch('doctor', '--down', seen.computer);
		expect((await onBirch('list')).sessions).toMatchObject([{status: 'ended', cutOff: true}]);

		// Once Forkline runs here again, this computer is no longer down.
		await app.json('resume', '--all');
		await app.session('checkout', 'idle');
		expect((await onBirch('list')).sessions).toMatchObject([{status: 'idle', computer: seen.computer}]);
	},
);
