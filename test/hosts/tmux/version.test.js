import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {isAtLeast} from '../../../source/hosts/tmux/version.js';
import {startApp} from '../../support/app.js';

test.each(['3.1', '3.1c', '3.3a', '3.10', '4.0', '3.2-rc4', 'next-3.5', 'master', 'openbsd-7.4'])(
	'tmux %s will do',
	version => {
		expect(isAtLeast(`tmux ${version}`, '3.1')).toBe(true);
	},
);

test.each(['1.8', '2.9a', '3.0a', 'next-3.1', 'openbsd-6.6'])('tmux %s is too old', version => {
	expect(isAtLeast(`tmux ${version}`, '3.1')).toBe(false);
});

test('a tmux that is too old is refused, with a way on', async () => {
	const app = await startApp({git: false});
	rmSync(join(app.root, 'bin/tmux'));
	app.write(join(app.root, 'bin/tmux'), '#!/bin/sh\necho tmux 3.0a\n', {mode: 0o755});
	const {message, hint} = await app.refusal('new');
	expect(message).toBe('tmux 3.0a is too old; Forkline needs tmux 3.1 or later');
	expect(hint).toContain('FORKLINE_HOST=background');
});
