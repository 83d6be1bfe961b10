import {mkdirSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {requirement as claude} from '../../source/agents/claude/cli.js';
import {requirement as codex} from '../../source/agents/codex/launcher.js';
import {requirement as gemini} from '../../source/agents/gemini/launcher.js';
import {parseVersion} from '../../source/agents/version.js';
import {startApp} from '../support/app.js';

const banners = [
	'Now using node v20.11.1 (npm v10.2.4)',
	'\u001B[1mAcme wrapper 9.9.9\u001B[0m',
	'',
	'mise 2025.1.3\r',
];

test.each([
	[claude, '2.1.214 (Claude Code)', '2.1.214'],
	[codex, 'codex-cli 0.156.0-alpha.2', '0.156.0'],
	[gemini, '0.72.0', '0.72.0'],
])('a version is found between any banners: %#', ({versionLine}, line, version) => {
	for (const before of banners) {
		for (const after of banners) expect(parseVersion([before, line, after].join('\n'), versionLine)).toBe(version);
		expect(parseVersion(before, versionLine)).toBeUndefined();
	}
});

test("a shim is asked each time, and a package's own file once", async () => {
	const app = await startApp({git: false});
	const [version, asked] = [join(app.root, 'version'), app.write(join(app.root, 'asked'), '')];
	const script = `#!/bin/sh\necho "$1" >> ${asked}\ncat ${version}\n`;
	const findChecks = async () => (await app.json('doctor')).checks.filter(({name}) => name === 'agents');
	const shim = app.write(join(app.root, 'bin/codex'), script, {mode: 0o755});
	app.write(version, 'codex-cli 0.177.3');
	expect(await findChecks()).toEqual([]);
	app.write(version, 'codex-cli 0.145.0');
	expect(await app.refusal('open', app.write('plan.md', 'The plan.'), '--agent', 'codex')).toMatchObject({
		code: 'agent-too-old',
		message: 'Codex 0.145.0 is too old; Forkline needs 0.156.0 or later',
	});

	const folder = join(app.root, 'node_modules/@openai/codex');
	mkdirSync(folder, {recursive: true});
	await app.run('mv', [shim, folder]);
	symlinkSync(join(folder, 'codex'), shim);
	app.write(version, 'codex-cli 0.177.3');
	app.write(asked, '');
	await findChecks();
	await findChecks();
	expect(app.read(asked)).toBe('--version\n');
});
