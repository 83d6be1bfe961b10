import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {ensureProgram, which} from '../support/programs.js';

const shells = {
	bash: {flags: ['--norc'], load: 'eval "$(forkline completion bash)"'},
	zsh: {flags: ['-f'], load: 'autoload -U compinit; compinit -u; eval "$(forkline completion zsh)"'},
	fish: {flags: ['--no-config'], load: 'forkline completion fish | source'},
};

test.each(Object.keys(shells))('%s completes commands, flags and names', async name => {
	ensureProgram(name);
	const app = await startApp();
	symlinkSync(app.cli, join(app.root, 'bin/forkline'));
	await app.json('handoff', 'write', '--task', 'tax-rounding', 'Text.');
	const shell = await app.terminal([which(name), ...shells[name].flags]);
	await shell.type(`${shells[name].load}; printf 'load%s\\n' ed\r`);
	await shell.sees('loaded');
	for (const [typed, whole] of [
		['forkline arch', 'forkline archive'],
		['--fo', 'archive --force'],
		['ta', '--force tax-rounding'],
	]) {
		await shell.type(`${typed}\t`);
		expect(await shell.sees(whole)).toContain('forkline');
	}
});
