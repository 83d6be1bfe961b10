import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addGemini} from '../../support/gemini.js';
import {forkForScribe} from '../../support/scribe.js';
import {firstLineMark, sampleDocument, scribeMark} from '../../support/script.js';

async function start() {
	const app = await startApp({host: 'tmux'});
	return {app, ...(await addGemini(app))};
}

test("scribe and receiver pay with the source's key, not the shell's or a newer file's", async () => {
	const {app, model, home} = await start();
	delete app.env.GEMINI_API_KEY;
	app.write(join(home, '.env'), 'GEMINI_API_KEY=the-sources\n');
	await app.json('new', '--agent=gemini', '--name=cart', '--model=gemini-2.5-pro', 'Begin.');
	expect((await model.received('Begin.')).credentials).toEqual(['the-sources']);
	await app.session('cart', 'idle');
	app.write('.env', 'GEMINI_API_KEY=the-projects\n');
	expect.soft((await forkForScribe(app, 'cart', {model})).credentials).toEqual(['the-sources']);

	await app.json('stop', 'cart');
	const env = {GEMINI_API_KEY: 'the-shells'};
	const scribe = await forkForScribe(app, 'cart', {model, env});
	expect.soft(scribe.credentials).toEqual(['the-sources']);
	await app.json('open', scribe.handoff.id, '--agent=gemini', {env});
	expect((await model.received(firstLineMark)).credentials).toEqual(['the-sources']);
});

test('a scribe stays in the project, passes no hook, never compresses, and tells of retries', async () => {
	const {app, model, configure} = await start();
	model.on('Begin.', {text: 'The ledger is in cents.', tokens: 700_000});
	await app.run('gemini', ['--model=gemini-2.5-pro', '--prompt', 'Begin.']);
	const [{id}] = await app.sessions();
	const outside = app.write(join(app.root, 'outside/secret.txt'), 'the private text');
	symlinkSync(outside, join(app.project, 'link'));
	symlinkSync(join(app.root, 'outside'), join(app.project, 'folder'));
	const reads = [
		...[outside, 'link'].map(path => ({tool: 'read_file', input: {file_path: path}})),
		...['.', 'folder'].map(path => ({tool: 'grep_search', input: {pattern: 'private', dir_path: path}})),
	];
	model.on(scribeMark, {calls: reads}, {text: sampleDocument});
	expect((await forkForScribe(app, id, {model})).all).toContain('The ledger is in cents.');
	expect(model.requests.at(-1).result).toMatch(/workspace/);
	expect(model.requests.at(-1).all).not.toContain('the private text');

	configure({hooks: {BeforeTool: [{matcher: 'read_.*', hooks: [{type: 'command', command: 'exit 2'}]}]}});
	let isBusy = true;
	const tooLong = {status: 400, error: 'The input token count (1100000) exceeds the maximum number of tokens allowed.'};
	model.on(scribeMark, {text: sampleDocument});
	model.rule(({body}) => body.contents.some(({role}) => role === 'model') && tooLong);
	model.rule(() => isBusy && {status: 503, error: 'The model is overloaded.'});
	const {handoff} = await app.json('fork', id, '--no-open');
	expect((await app.handoff(handoff.id, each => each.scribe?.retrying)).scribe.retrying).toMatch(/^503, try \d$/);
	isBusy = false;
	expect(await app.handoff(handoff.id, 'ready')).toMatchObject({abridged: true});
	expect(model.requests.at(-1)).toMatchObject({tools: [], last: expect.stringContaining('The ledger is in cents.')});
});
