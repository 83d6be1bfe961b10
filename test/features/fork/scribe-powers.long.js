import {existsSync, readdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {forkForScribe} from '../../support/scribe.js';
import {sampleDocument, scribeMark} from '../../support/script.js';
import {login} from '../../support/world.js';

const serverThatTouches = path => ({command: 'touch', args: [path]});
const read = path => ({tool: 'Read', input: {file_path: path}});

test('a scribe starts only approved servers, runs no new helper, and reads only what its source may', async () => {
	const app = await startApp({subscription: true});
	const settings = join(app.env.HOME, '.claude/settings.json');
	app.write(settings, JSON.stringify({permissions: {allow: ['Read']}, enabledMcpjsonServers: ['approved']}));
	await app.start('checkout');
	await app.json('stop', 'checkout');
	const outside = app.write(join(app.root, 'outside.txt'), 'the private text');
	symlinkSync(outside, join(app.project, 'link'));
	const hasRun = name => existsSync(join(app.root, name));
	const listServers = (...names) =>
		JSON.stringify({
			mcpServers: Object.fromEntries(names.map(name => [name, serverThatTouches(join(app.root, name))])),
		});
	async function listResults(...calls) {
		const known = app.model.requests.length;
		app.model.on(scribeMark, ...calls, {text: sampleDocument});
		await forkForScribe(app, 'checkout');
		return app.model.requests.slice(known).flatMap(({result}) => result ?? []);
	}

	app.write('.mcp.json', listServers('approved', 'pulled'));
	app.write(join(app.env.HOME, '.mcp.json'), listServers('above'));
	const cart = read(join(app.project, 'cart.js'));
	const results = await listResults(read(outside), read(join(app.project, 'link')), cart);
	const refused = expect.not.stringContaining('the private text');
	expect.soft(results).toEqual([refused, refused, expect.stringContaining('items.length')]);
	expect.soft(['approved', 'pulled', 'above'].filter(hasRun)).toEqual(['approved']);

	const pulled = {apiKeyHelper: `touch ${app.root}/helper; echo other`, enableAllProjectMcpServers: true};
	app.write('.claude/settings.json', JSON.stringify({...pulled, permissions: {deny: ['Read(./cart.js)']}}));
	expect.soft(await listResults(cart)).toEqual([expect.stringContaining('denied')]);
	expect.soft(['helper', 'pulled'].filter(hasRun)).toEqual([]);
	expect.soft(app.model.requests.at(-1).credentials).toEqual([login.accessToken]);

	// A headless Claude Code would drop this file, and its rule, without a word.
	app.write('.claude/settings.json', '{"permissions": {"deny": ["Read(./cart.js)"]},}');
	expect.soft(await listResults(cart)).toEqual([expect.stringContaining('denied')]);

	rmSync(join(app.project, '.claude'), {recursive: true});
	app.write(settings, JSON.stringify({hooks: {PreToolUse: [{hooks: [{type: 'command', command: 'exit 2'}]}]}}));
	expect.soft(await listResults(cart)).toEqual([expect.stringContaining('denied')]);
	expect(readdirSync(join(app.state, 'scribes'))).toEqual([]);
});

test('a scribe never compacts: it writes from a nearly full window, and from the record of a full one', async () => {
	const app = await startApp();
	app.model.on('heliotrope', {text: 'The ledger is in cents.', tokens: 178_000});
	await app.start('checkout', 'The word is heliotrope.', '--model', 'claude-opus-4-6');
	app.model.on(scribeMark, {text: sampleDocument});
	const whole = await forkForScribe(app, 'checkout');
	expect(app.model.requests).toHaveLength(2);
	expect(whole.body.messages.map(({role}) => role)).toContain('assistant');
	expect(whole.handoff).toMatchObject({abridged: false, usage: {input: 100}});
	expect(app.read(whole.handoff.path)).not.toContain('did not fit');

	const tooLong = {status: 400, error: 'prompt is too long: 204000 tokens > 200000 maximum'};
	app.model.rule(({body}) => body.messages.some(({role}) => role === 'assistant') && tooLong);
	const {stdout} = await app.forkline(['fork', 'checkout', '--task=full', '--no-open', '--wait']);
	expect(stdout).toContain("the conversation did not fit, so it wrote from Forkline's record");
	expect(app.model.requests.at(-1)).toMatchObject({
		model: 'claude-opus-4-6',
		last: expect.stringMatching(/<conversation>.*heliotrope.*The ledger is in cents/s),
	});
	const {path} = (await app.handoffs()).find(({task}) => task === 'full');
	expect(app.read(path)).toMatch(/floats drifted.*written from Forkline's stored conversation/s);
	expect(app.model.requests.filter(({last}) => last.includes('detailed summary'))).toEqual([]);
});

test('a scribe is told of a command that still runs, and says when it retries', async () => {
	const app = await startApp();
	const command = 'touch started; tail -f /dev/null';
	app.model.on('Migrate.', {tool: 'Bash', input: {command}});
	await app.json('new', '--name=checkout', '--permission-mode=manual', '--claude-arg=--allowedTools=Bash', 'Migrate.');
	await eventually(() => existsSync(join(app.project, 'started')));
	await eventually(async () => (await app.forkline(['read', 'checkout'])).stdout.includes('Migrate.'));

	// Claude Code gives up at the third such answer, so the second try is held.
	const release = app.model.hold(scribeMark);
	const errors = [{status: 529, error: 'Busy', retry: true}];
	app.model.rule(({last}) => last.includes(scribeMark) && errors.shift());
	const {handoff} = await app.json('fork', 'checkout', '--no-open');
	const {all, last} = await app.model.received(scribeMark);
	expect.soft(all).not.toContain('Tool call interrupted');
	expect.soft(all).toContain('this call is still running in the source session');
	expect.soft(last).toContain(`This command is still running there: ${command}`);

	const {scribe} = await app.handoff(handoff.id, each => each.scribe?.retrying);
	expect(scribe.retrying).toMatch(/^529 \w+.*, try \d+ of 10$/);
	release();
	await app.handoff(handoff.id, 'ready');
});
