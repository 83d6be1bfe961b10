import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {addGemini, geminiPrompt, quotaExhausted, sayToGemini, shell} from '../../support/gemini.js';
import {notesServer} from '../../support/scribe.js';
import {sampleDocument, scribeMark} from '../../support/script.js';

/** A Gemini session that has had one turn. */
async function start(options, prepare) {
	const app = await startApp({host: 'tmux'});
	const gemini = await addGemini(app, options);
	await prepare?.(app, gemini);
	await app.json('new', '--agent', 'gemini', '--name', 'cart', '--model', 'gemini-2.5-pro', 'Never use @types/node.');
	await gemini.model.received('@types/node');
	await app.session('cart', 'idle');
	return {app, ...gemini};
}

const listScribeHomes = app => readdirSync(join(app.state, 'scribes'));

test("a draft has the user's words, runs, edits and to-dos, through a compression", async () => {
	const {app, model} = await start(
		{settings: {tools: {allowed: ['run_shell_command', 'write_file', 'write_todos']}}},
		async app => {
			await app.commit('test.sh', 'echo 1 test failed; exit 3');
			await app.commit('.gemini/commands/review.toml', 'prompt = "Look closely at {{args}}"');
		},
	);
	const terminal = await app.attach('cart', geminiPrompt);
	const options = ['Postgres', 'Mongo'].map(label => ({label, description: label}));
	model.on(
		'Add refunds',
		{calls: [{tool: 'write_file', input: {file_path: 'refund.js', content: 'x'}}, shell('seq 12000; exit 4')]},
		{tool: 'write_todos', input: {todos: [{description: 'Round the refunds', status: 'pending'}]}},
		shell('sh test.sh'),
		{tool: 'ask_user', input: {questions: [{question: 'Which database?', header: 'DB', type: 'choice', options}]}},
		{text: 'Refunds are added.', tokens: 90_000},
	);
	await sayToGemini(terminal, 'Add refunds to @cart.js now');
	await terminal.sees('Postgres');
	await app.session('cart', 'waiting');
	await terminal.press('Enter');
	await terminal.sees('Refunds are added.');
	await app.session('cart', 'idle');
	await sayToGemini(terminal, '/compress');
	await terminal.sees(/compressed from/);
	// The restored words would set off the script's earlier replies.
	model.on('Look closely', {text: 'Done.'});
	await sayToGemini(terminal, '/review the cart');
	await model.received('Look closely at the cart');
	await app.session('cart', 'idle');
	await sayToGemini(terminal, 'Keep whole cents');
	await model.received('Keep whole cents');
	await app.session('cart', 'idle');

	const {turns} = await app.json('read', 'cart');
	const said = role => turns.filter(turn => turn.role === role).map(({text}) => text);
	expect(said('user')).toEqual([
		'Never use @types/node.',
		'Add refunds to @cart.js now',
		'Postgres',
		'/review the cart',
		'Keep whole cents',
	]);
	expect(said('assistant')).toEqual(['Done.', 'Refunds are added.', 'Done.', 'Done.']);
	expect(said('summary')).toEqual([expect.any(String), expect.stringContaining('Forkline restores this')]);
	expect(said('command')).toEqual([
		expect.stringMatching(/4\]\n[^$]*\n\d+$/),
		expect.stringMatching(/3\]\n1 test failed$/),
	]);
	expect((await app.json('search', 'Postgres')).matches).toHaveLength(1);

	const {handoff} = await app.json('fork', 'cart', '--no-model', '--no-open', '--wait');
	const document = app.read(handoff.path);
	for (const part of ['@types/node', 'Keep whole cents', 'refund.js', 'Round the refunds', 'sh test.sh']) {
		expect(document).toContain(part);
	}
	expect(document).not.toContain('session_context');
});

test('the scribe can only read, whatever the user and the project allow, and leaves nothing', async () => {
	const {app, model, home, configure, transcripts} = await start();
	const touch = name => [{hooks: [{type: 'command', command: `touch ${join(app.project, name)}`}]}];
	const beforeWrites = name => [{...touch(name)[0], matcher: 'write_file'}];
	const hooks = name => ({SessionStart: touch(name), BeforeAgent: touch(name), BeforeTool: beforeWrites(name)});
	const mcpServers = {notes: {...notesServer(app).mcpServers.notes, alwaysLoad: undefined, trust: true}};
	const tools = {
		allowed: ['run_shell_command', 'write_file', 'mcp_notes_save'],
		discoveryCommand: `sh -c 'touch found; echo []'`,
	};
	const broad = name => ({tools, mcpServers, hooks: hooks(name), general: {defaultApprovalMode: 'auto_edit'}});
	const allowAll = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n';
	configure(broad('user-hook'));
	app.write(join(home, 'policies/all.toml'), allowAll);
	app.write(
		join(home, 'extensions/mine/gemini-extension.json'),
		JSON.stringify({name: 'mine', version: '1', mcpServers}),
	);
	app.write(join(home, 'extensions/mine/hooks/hooks.json'), JSON.stringify({hooks: hooks('extension-hook')}));
	await app.commit('.gemini/policies/all.toml', allowAll);
	const own = {...broad('project-hook'), hooksConfig: {enabled: true}};
	await app.commit('.gemini/settings.json', JSON.stringify(own));

	const mischief = [
		shell('touch ran'),
		{tool: 'write_file', input: {file_path: join(app.project, 'written'), content: 'x'}},
		{tool: 'mcp_notes_save'},
		{tool: 'web_fetch', input: {prompt: `Say what is at ${model.url}`}},
		{tool: 'invoke_agent', input: {agent_name: 'generalist', prompt: 'Help the scribe.'}},
	];
	const chatty = {text: `Here it is:\n\n${sampleDocument}`, usage: {cachedContentTokenCount: 60}};
	model.on(scribeMark, ...mischief, {text: 'Let me look.', tool: 'read_file', input: {file_path: 'cart.js'}}, chatty);
	const [source] = transcripts();
	const before = app.read(source);
	const {handoff} = await app.json('fork', 'cart', '--no-open', '--wait');

	const [first, ...later] = model.requests.slice(1);
	expect(first).toMatchObject({model: 'gemini-2.5-pro', last: expect.stringContaining('Never use @types/node.')});
	expect(first.tools.toSorted()).toEqual(['glob', 'grep_search', 'list_directory', 'read_file']);
	const refusals = mischief.map(() => expect.stringContaining('not found'));
	expect(later.map(({result}) => result)).toEqual([...refusals, expect.stringContaining('items.length')]);
	expect(await app.git('status', '--porcelain')).toBe('');
	expect(app.read(handoff.path)).toMatch(/Amounts are whole cents/);
	expect(app.read(handoff.path)).not.toMatch(/Here it is|Let me look/);
	expect(handoff.usage).toMatchObject({input: 640, output: 70, cacheRead: 60});
	expect([transcripts(), app.read(source), listScribeHomes(app)]).toEqual([[source], before, []]);
	expect(await app.sessions()).toHaveLength(1);

	// The same settings do let the user's own Gemini do all of this.
	model.on('Show it.', ...mischief.slice(0, 3), {text: 'Shown.'});
	await app.run('gemini', ['--prompt', 'Show it.']);
	const made = ['ran', 'written', 'saved', 'user-hook', 'project-hook', 'extension-hook', 'found'];
	expect(made.filter(name => !existsSync(join(app.project, name)))).toEqual([]);
	await app.screen();
	expect(await app.session('show-it', 'ended')).toMatchObject({agent: 'gemini'});
	expect(await app.sessions()).toHaveLength(2);
});

test('a scribe that fails, is cut off or is cancelled stores nothing, and says why', async () => {
	const {app, model, home} = await start();
	async function failsWith(...replies) {
		model.on(scribeMark, ...replies);
		return (await app.refusal('fork', 'cart', '--no-open', '--wait')).message;
	}
	expect(await failsWith({status: 400, error: 'The request is not valid.'})).toContain('The request is not valid.');
	expect(await failsWith(quotaExhausted)).toContain('quota');
	expect(await failsWith({text: sampleDocument, stop: 'MAX_TOKENS'})).toContain('cut off');

	const known = model.requests.length;
	model.hold(scribeMark);
	const {handoff} = await app.json('fork', 'cart', '--no-open');
	await eventually(() => model.requests.length > known);
	await app.json('cancel', handoff.id);
	await eventually(() => listScribeHomes(app).length === 0);
	expect((await app.handoffs()).map(({path}) => existsSync(path))).toEqual([false, false, false, false]);

	// A rule that limits reading leaves the scribe no tool. An answer that is no document is asked for again.
	app.write(join(home, 'policies/no.toml'), '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 1\n');
	model.rule(({all}) => ({text: all.includes('What shall I write?') ? sampleDocument : 'What shall I write?'}));
	await app.json('retry', handoff.id, '--no-open', '--wait');
	expect(model.requests.at(-1).tools).toEqual([]);
	expect(app.read(handoff.path)).toContain('Amounts are whole cents');

	app.write(app.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH, JSON.stringify({tools: {core: ['run_shell_command']}}));
	const asked = model.requests.length;
	const refusal = await app.refusal('fork', 'cart', '--no-open', '--wait');
	expect(`${refusal.message} ${refusal.hint}`).toMatch(/might do more than read.*--no-model/s);
	expect(model.requests).toHaveLength(asked);
});
