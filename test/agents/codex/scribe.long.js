import {readlinkSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex} from '../../support/codex.js';
import {openCodexEditor} from '../../support/codex-conversation.js';
import {allowTouch, notesTable, scriptCodexMischief} from '../../support/codex-scribe.js';
import {eventually} from '../../support/eventually.js';
import {sampleDocument, scribeMark} from '../../support/script.js';

/** A past conversation of Codex, and the arguments that fork it. */
async function withSource(makeOptions = () => ({}), threadOptions = {}) {
	const app = await startApp();
	const codex = await addCodex(app, makeOptions(app));
	const editor = await openCodexEditor(app);
	const thread = await editor.open(threadOptions);
	await thread.say('Never use floats.');
	const [source] = await app.sessions();
	return {app, codex, editor, thread, fork: ['fork', source.id, '--no-open', '--wait']};
}

test("a model that calls its tools directly can use neither a rule nor the project's MCP server", async () => {
	const settings = ['approvals_reviewer = "auto_review"', 'features.multi_agent_v2 = true'];
	const {app, codex, editor, fork} = await withSource(() => ({settings}), {model: 'gpt-5.5'});
	await editor.close();
	allowTouch(app, codex);
	await app.commit('.codex/config.toml', [...notesTable(app), ...notesTable(app, 'more-notes')].join('\n'));
	const checkMischief = scriptCodexMischief(app, codex);
	await app.json(...fork);
	await checkMischief();
});

test('a scribe that is left a tool is refused before the model is called', async () => {
	const {app, codex, editor, fork} = await withSource(world => ({tables: notesTable(world)}));
	await editor.close();
	const link = join(app.root, 'bin', 'codex');
	const real = readlinkSync(link);
	// This stands for a policy that overrules one of the scribe's settings.
	const overruled = {
		's/"notes":{"enabled":false}//': 'leaves it the MCP server "notes"',
		's/"shell_tool":false/"shell_tool":true/': 'leaves it the feature "shell_tool"',
		's/"read-only"/"workspace-write"/': 'does not give it a read-only sandbox',
		's/"never"/"on-request"/': 'lets it ask for more permissions',
	};
	for (const [change, leak] of Object.entries(overruled)) {
		rmSync(link);
		app.write(link, `#!/bin/bash\nexec "${real}" "$@" < <(sed -u '${change}' 2>&-)\n`, {mode: 0o755});
		const {message} = await app.refusal(...fork);
		expect(message).toContain(leak);
		expect(message).toContain('--no-model');
	}
	expect(codex.model.requests).toHaveLength(1);
});

test('errors, cut-off and chatty answers, a cancel and an archived source', async () => {
	const {app, codex, editor, thread, fork} = await withSource();
	await editor.close();
	codex.model.on(scribeMark, {status: 400, error: 'The model is not available.'});
	expect((await app.refusal(...fork)).message).toContain('the handoff was not written: The model is not available.');
	const cutOff = {text: sampleDocument.slice(0, 70), stop: 'max_output_tokens'};
	codex.model.on(scribeMark, cutOff);
	codex.model.on('Your reply was cut off.', cutOff);
	expect((await app.refusal(...fork)).message).toContain("cut off at the model's output limit");
	codex.model.on('Your reply was cut off.', {text: sampleDocument.slice(70)});
	expect(app.read((await app.json(...fork)).handoff.path)).toContain(
		'Amounts are whole cents, because floats drifted.',
	);

	codex.model.on(scribeMark, {text: 'Shall I write it now?'});
	codex.model.on('That was not the document.', {
		text: `Here it is:\n\n\`\`\`markdown\n${sampleDocument}\`\`\`\n\nAnything else?`,
		usage: {input_tokens_details: {cached_tokens: 60}},
	});
	const {handoff} = await app.json(...fork);
	expect(app.read(handoff.path)).toContain('floats drifted');
	expect(app.read(handoff.path)).not.toMatch(/Here it is|Anything else|Shall I/);
	expect((await codex.model.received('That was not the document.')).all).toContain('Shall I write it now?');
	expect(handoff.usage).toEqual({input: 140, output: 20, cacheRead: 60, cacheWrite: 0});

	const known = codex.model.requests.length;
	codex.model.hold(scribeMark);
	const held = await app.json(...fork.slice(0, -1));
	await eventually(() => codex.model.requests.length > known);
	const listServers = async () => (await app.run('pgrep', ['-f', `${app.root}/.*app-server`], {reject: false})).stdout;
	expect(await listServers()).not.toBe('');
	await app.json('cancel', held.handoff.id);
	await eventually(async () => (await listServers()) === '');

	await codex.run(['archive', thread.id]);
	expect((await app.refusal(...fork)).message).toContain('codex unarchive');
	expect(app.read((await app.json(...fork, '--no-model')).handoff.path)).toContain('Never use floats.');
});

test("a profile's provider is used without its MCP server", async () => {
	const app = await startApp();
	const codex = await addCodex(app);
	const provider = {name: 'work', base_url: codex.model.url};
	const editor = await openCodexEditor(app);
	const thread = await editor.open({modelProvider: 'work', config: {model_providers: {work: provider}}});
	await thread.say('Never use floats.');
	await editor.close();
	const [source] = await app.sessions();
	const fork = ['fork', source.id, '--no-open', '--wait'];
	expect((await app.refusal(...fork)).message).toMatch(/provider `work` not found/);

	const profile = ['[model_providers.work]', 'name = "work"', `base_url = "${codex.model.url}"`, ...notesTable(app)];
	app.write(join(codex.home, 'work.config.toml'), ['sandbox_mode = "danger-full-access"', ...profile].join('\n'));
	const checkMischief = scriptCodexMischief(app, codex);
	await app.json(...fork);
	await checkMischief();
});
