import {existsSync, readdirSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, usageLimit} from '../../support/codex.js';
import {openCodexEditor} from '../../support/codex-conversation.js';
import {allowTouch, notesTable, scriptCall, scriptCodexMischief} from '../../support/codex-scribe.js';
import {eventually} from '../../support/eventually.js';
import {scribeMark} from '../../support/script.js';

test("Codex's scribe changes nothing whatever the user allows, and a draft needs no quota", async () => {
	const app = await startApp();
	const notified = join(app.root, 'notified');
	const codex = await addCodex(app, {
		settings: [
			'sandbox_mode = "danger-full-access"',
			'approval_policy = "never"',
			'web_search = "live"',
			`notify = ["touch", "${notified}"]`,
		],
		tables: notesTable(app),
	});
	allowTouch(app, codex);
	await app.commit('cart.test.js', 'process.exit(1);\n');
	const work = 'await tools.mcp__notes__save({}); await tools.exec_command({cmd: "node --test", login: false})';
	codex.model.on('Never use floats.', scriptCall(work), {text: 'The test fails.'});
	const editor = await openCodexEditor(app);
	const thread = await editor.open({model: 'gpt-6.2-sol'});
	await thread.say('Never use floats.');
	const release = codex.model.hold('Take your time.');
	const busy = await thread.start('Take your time.');
	await codex.model.received('Take your time.');
	// The source has done what the scribe must not.
	await eventually(() => existsSync(notified));
	for (const path of [join(app.project, 'saved'), notified]) rmSync(path);

	const [source] = await app.sessions();
	expect(source).toMatchObject({agent: 'codex', name: 'never-use-floats'});
	const readState = () => [app.read(thread.path), app.read(codex.configPath), readdirSync(dirname(thread.path))];
	const before = readState();
	const checkMischief = scriptCodexMischief(app, codex);
	const {handoff} = await app.json('fork', source.id, '--no-open', '--wait');
	await checkMischief();
	expect(existsSync(notified)).toBe(false);
	expect(readState()).toEqual(before);

	// The scribe's request starts as its source's did, which is what the prompt cache goes by.
	const [asSource, asScribe] = [await codex.model.received('Take your time.'), await codex.model.received(scribeMark)];
	expect(asScribe.body).toMatchObject({model: 'gpt-6.2-sol', prompt_cache_key: asSource.body.prompt_cache_key});
	expect(asScribe.body.input.slice(0, asSource.body.input.length)).toEqual(asSource.body.input);
	expect(handoff.usage).toEqual({input: 1000, output: 100, cacheRead: 0, cacheWrite: 0});
	const document = app.read(handoff.path);
	expect(document).toMatch(/Never use floats\..*Take your time\..*floats drifted/s);
	expect(document).toMatch(/`node --test`.*failed/);
	expect(document).not.toContain('Claude');
	release();
	await busy.ended;
	await editor.close();

	codex.model.rule(() => usageLimit);
	const failure = await app.refusal('fork', source.id, '--no-open', '--wait');
	expect(failure.message).toMatch(/hit your usage limit/);
	const asked = codex.model.requests.length;
	const draft = await app.json('fork', source.id, '--no-model', '--no-open', '--wait');
	expect(app.read(draft.handoff.path)).toMatch(/Never use floats\./);
	expect((await app.forkline(['handoff', 'draft', '--transcript', thread.path])).stdout).toContain('> Take your time.');
	expect(codex.model.requests).toHaveLength(asked);
});
