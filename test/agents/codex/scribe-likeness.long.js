import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, row, shellCall} from '../../support/codex.js';
import {openCodexEditor} from '../../support/codex-conversation.js';
import {forkForScribe} from '../../support/scribe.js';
import {firstLineMark, sampleDocument, scribeMark} from '../../support/script.js';

async function start(settings = []) {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app, {settings});
	codex.model.on(scribeMark, {text: sampleDocument});
	const configure = (from, to) => app.write(codex.configPath, app.read(codex.configPath).replace(from, to));
	return {app, codex, model: codex.model, configure};
}

test("scribe and receiver pay with the source's key, and the scribe is told of a command that runs", async () => {
	const {app, codex, model, configure} = await start(['sandbox_mode = "danger-full-access"']);
	configure('name = "scripted"', 'name = "scripted"\nenv_key = "SHOP_KEY"');
	model.on('Migrate.', shellCall('tail -f /dev/null', {yield_time_ms: 30_000, login: false}));
	await app.json('new', '--agent=codex', '--name=cart', 'Migrate.', {env: {SHOP_KEY: 'the-sources'}});
	const terminal = await codex.trustHooks('cart');
	await terminal.sees(/tail -f|background terminal/);
	await row(app, 'cart', ({status}) => status === 'working');
	model.on(scribeMark, {text: sampleDocument});
	const env = {SHOP_KEY: 'the-shells'};
	const scribe = await forkForScribe(app, 'cart', {model, env});
	expect.soft(scribe.credentials).toEqual(['the-sources']);
	expect.soft(scribe.last).toContain('This command is still running there: tail -f /dev/null');
	expect.soft(scribe.all).not.toContain('The user interrupted');
	await app.json('open', scribe.handoff.id, '--agent=codex', {env});
	expect((await model.received(firstLineMark)).credentials).toEqual(['the-sources']);
});

test("a scribe keeps the source's effort, leaves out what was rewound, and says when it retries", async () => {
	const {app, model, configure} = await start();
	const editor = await openCodexEditor(app);
	const thread = await editor.open();
	await thread.say('Never use floats.', {effort: 'xhigh'});
	await thread.rewind(await thread.say('Delete the quince table.', {effort: 'xhigh'}));
	await editor.close();
	const [source] = await app.sessions();
	const scribe = await forkForScribe(app, source.id, {model});
	expect.soft(scribe.effort).toBe('xhigh');
	expect.soft(JSON.stringify(scribe.body.input.slice(0, -1))).not.toContain('quince');

	configure('stream_max_retries = 0', 'stream_max_retries = 20');
	let isBusy = true;
	model.rule(() => isBusy && {status: 500, type: 'server_error', error: 'Busy'});
	const {handoff} = await app.json('fork', source.id, '--no-open');
	expect((await app.handoff(handoff.id, each => each.scribe?.retrying)).scribe.retrying).toMatch(/\d+\/20/);
	isBusy = false;
	await app.handoff(handoff.id, 'ready');
});

test("the scribe of a past conversation takes no key from the shell in place of Codex's own sign-in", async () => {
	const {app, codex, model, configure} = await start();
	configure('name = "scripted"', 'name = "scripted"\nrequires_openai_auth = true');
	app.write(join(codex.home, 'auth.json'), JSON.stringify({OPENAI_API_KEY: 'the-saved'}));
	const editor = await openCodexEditor(app);
	await (await editor.open()).say('Never use floats.');
	await editor.close();
	const [source] = await app.sessions();
	await forkForScribe(app, source.id, {model, env: {CODEX_API_KEY: 'the-shells', OPENAI_API_KEY: 'the-shells'}});
	expect(model.requests.map(({credentials}) => credentials)).toEqual([['the-saved'], ['the-saved']]);
});

test.each([
	['past the limit that the user set for compaction', 150_000, false],
	['past the limit that Codex keeps to', 255_000, true],
])('a scribe never writes from a summary: %s', async (_, tokens, abridged) => {
	const {app, codex, model} = await start(['model_auto_compact_token_limit = 100000']);
	model.rule(({last}) => last.includes('heliotrope') && !last.includes(scribeMark) && {text: 'In cents.', tokens});
	const editor = await openCodexEditor(app);
	await (await editor.open()).say('The word is heliotrope.');
	await editor.close();
	const [source] = await app.sessions();
	const settings = app.read(codex.configPath);
	const scribe = await forkForScribe(app, source.id, {model});
	expect(app.read(codex.configPath)).toBe(settings);
	expect.soft(scribe.all).toContain('In cents.');
	expect.soft(scribe.handoff.abridged).toBe(abridged);
	expect(model.requests).toHaveLength(2);
});
