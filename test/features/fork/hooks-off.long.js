import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {addCodex} from '../../support/codex.js';
import {firstLineMark} from '../../support/script.js';

const fork = ['fork', 'checkout', '--no-model', '--wait', '--timeout=30'];

test.each(hosts)('on %s, a fork names disableAllHooks wherever it is set, and no dialog', async host => {
	const app = await startApp({host});
	await app.start('checkout');
	const off = '{"disableAllHooks": true}';
	const byFlag = await app.refusal(...fork, '--task=one', `--claude-arg=--settings=${off}`);
	expect(byFlag).toMatchObject({
		code: 'no-hooks',
		message: expect.stringContaining('disableAllHooks in the --settings'),
	});
	await app.model.received(firstLineMark);
	const path = app.write(join(app.env.HOME, '.claude/settings.json'), off);
	expect((await app.refusal(...fork, '--task=two')).message).toContain(`disableAllHooks in ${path}`);
});

test("a fork into Codex names the project's setting that turns its hooks off", async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app);
	await app.start('checkout');
	const path = app.write('.codex/config.toml', '[features]\nhooks = false\n');
	expect(await app.refusal(...fork, '--agent=codex')).toMatchObject({
		code: 'no-hooks',
		message: expect.stringContaining(`${path} turns Codex's hooks off`),
	});
	await codex.model.received(firstLineMark);
});
