import {realpathSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {findProcess} from '../../../source/system/process.js';
import {hosts, startApp} from '../../support/app.js';

test.each(hosts)('on %s, Claude works behind a wrapper that prints and does not exec', async host => {
	const app = await startApp({host});
	const link = join(app.root, 'bin/claude');
	const script = `#!/bin/sh\necho "Acme wrapper 1.0.0"\n'${realpathSync(link)}' "$@"\nexit $?\n`;
	rmSync(link);
	app.write(link, script, {mode: 0o755});
	const {pid} = await app.start('checkout');
	await app.json('send', 'checkout', 'use whole cents', '--wait');
	await app.session('checkout', 'idle');
	expect((await app.json('fork', 'checkout', '--wait')).handoff.state).toBe('consumed');
	expect(findProcess(pid)).toBeDefined();
	await app.json('stop', 'checkout');
	// The wrapper may go first, and leave a zombie that still takes a signal.
	expect(findProcess(pid)).toBeUndefined();
	expect(await app.sessions()).toHaveLength(2);
	expect((await app.json('doctor')).checks.filter(({status}) => status !== 'ok')).toEqual([]);
});
