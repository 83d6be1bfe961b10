import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';

test('a failed `claude agents` is said, and is not taken for no sessions', async () => {
	const app = await startApp({host: 'tmux'});
	const fault = join(app.root, 'fault');
	const wrapper = `#!/bin/sh\n[ "$1" = agents ] && [ -e ${fault} ] && echo "out of order" >&2 && exit 3\nexec claude "$@"\n`;
	app.env.FORKLINE_CLAUDE = app.write(join(app.root, 'bin/wrapper'), wrapper, {mode: 0o755});
	const release = app.model.hold('take your time');
	await app.terminal(['claude', '--name', 'elsewhere', 'take your time']);
	await app.session('elsewhere', 'working');

	app.write(fault, '');
	release();
	const warned = await eventually(async () => {
		const listing = await app.forkline(['list', '--json']);
		return listing.stderr.includes('`claude agents` failed: out of order') && listing;
	});
	expect(JSON.parse(warned.stdout).sessions).toMatchObject([{name: 'elsewhere', status: 'working'}]);

	rmSync(fault);
	await app.session('elsewhere', 'idle');
	expect((await app.forkline(['list'])).stderr).toBe('');
});
