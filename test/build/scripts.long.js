import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {checkout} from '../support/world.js';

test('the demo does the whole job, and says that the model is scripted', async () => {
	const app = await startApp({git: false});
	const {stdout} = await app.run(process.execPath, [join(checkout, 'test/demo/demo.js')]);
	expect(stdout).toMatch(/GitHub are scripted.*Handoff +delivered.*delivered, archived.*R resumes it all/s);
});

test("npm start prefers the user's Claude Code to the development copy", async () => {
	const app = await startApp({git: false});
	const env = {PATH: `${checkout}node_modules/.bin:${app.root}/bin`};
	const found = async () =>
		(await app.run(process.execPath, [join(checkout, '.scripts/start.js'), 'doctor'], {env})).stdout;
	expect(await found()).toContain(join(app.root, 'bin/claude'));
	rmSync(join(app.root, 'bin/claude'));
	expect(await found()).toContain('node_modules/@anthropic-ai/claude-code-');
});
