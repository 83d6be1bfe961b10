import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {broadRules, expectSameRequest, notesServer, scriptMischief} from '../../support/scribe.js';
import {sampleDocument, scribeMark} from '../../support/script.js';

test("a scribe sends its source's request, and can only read, whatever the user's rules, servers and hooks", async () => {
	const app = await startApp();
	await app.commit('private.txt', 'the private text');
	const outside = app.write(join(app.root, 'outside.txt'), 'the private text');
	const flags = [
		'--append-system-prompt=Answer briefly.',
		`--mcp-config=${JSON.stringify(notesServer(app))}`,
		'--allowedTools=Bash,Write',
		'--disallowedTools=Read(./private.txt)',
	].map(flag => `--claude-arg=${flag}`);
	const source = await app.start(
		'checkout',
		'Never use floats.',
		'--model',
		'sonnet',
		'--permission-mode',
		'acceptEdits',
		...flags,
	);
	await app.json('send', 'checkout', `Mind @${outside} too.`, '--wait');
	await app.model.received('Mind @');
	await app.session('checkout', 'idle');
	await app.json('stop', 'checkout');
	const hook = [{hooks: [{type: 'command', command: 'touch hooked'}]}];
	const hooks = {
		SessionStart: hook,
		UserPromptSubmit: hook,
		PreToolUse: [{...hook[0], matcher: 'Bash|Write'}],
		Stop: hook,
	};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({permissions: {allow: broadRules}, hooks}));

	const expectOnlyReading = scriptMischief(app);
	const {scribe} = await expectSameRequest(app, source);
	await expectOnlyReading();
	expect(scribe.tools).toContain('Bash');
	expect(scribe.last).toMatch(/Turn 1:\n> Never use floats\.[\s\S]*Mind @/);
});

test('a question is no document, nor is half of one; a whole answer is kept, and every try is counted', async () => {
	const app = await startApp();
	await app.start('checkout');
	const usage = {cache_read_input_tokens: 5000};
	app.model.on(scribeMark, {text: 'Which parts should I focus on?', usage});
	const {message} = await app.refusal('fork', 'checkout', '--task', 'tax', '--stop-source', '--wait');
	expect(message).toMatch(/asked twice and wrote no document.*Which parts/);
	expect(await app.sessions()).toMatchObject([{name: 'checkout', status: 'idle'}]);
	expect(await app.handoffs()).toMatchObject([
		{state: 'pending', usage: {input: 200, output: 20, cacheRead: 10_000, cacheWrite: 0}},
	]);

	const cut = sampleDocument.indexOf('ial refunds');
	const firstPart = {text: sampleDocument.slice(0, cut), stop: 'max_tokens'};
	let goingOn = {status: 400, error: 'the quota is spent'};
	app.model.on(scribeMark, firstPart);
	app.model.rule(request => request.last.includes('Output token limit') && goingOn);
	expect((await app.refusal('retry', 'tax', '--wait')).message).toContain('the quota is spent');
	expect(await app.handoffs()).toMatchObject([{state: 'pending', usage: {input: 300}}]);

	goingOn = {text: sampleDocument.slice(cut), tool: 'Read', input: {file_path: join(app.project, 'cart.js')}};
	app.model.rule(request => request.result && {text: 'That completes the handoff.'});
	const {stdout} = await app.forkline(['retry', 'tax', '--no-open', '--wait']);
	expect(stdout).toContain('The scribe used 10,600 tokens in (10,000 from the cache), 60 out');
	const document = app.read((await app.handoffs())[0].path);
	for (const line of sampleDocument.split('\n')) expect(document).toContain(line);
	expect(document).not.toMatch(/That completes|left this out/);
});
