import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {allWithdrawn, bash, manual, question, requestOf, storeOf, toldOf} from './story.js';

test('requests are answered from the tree and from a shell, and the first answer wins', async () => {
	const app = await startApp();
	const questions = [question('How to round?', ['Half-up', 'Half-even']), question('Where?', ['Cart', 'Tax'], true)];
	app.model.on(
		'Begin.',
		bash('touch allowed'),
		{tool: 'Write', input: {file_path: join(app.project, 'tax.js'), content: 'rate = 0.2;\u202e\n'}},
		{tool: 'AskUserQuestion', input: {questions}},
		bash('echo once >> count'),
		bash('echo once >> count'),
	);
	await app.json('new', '--name=tax', ...manual, '--', 'Begin.');
	const screen = await app.screen({columns: 80, rows: 24});

	await screen.sees('c answer');
	await screen.press('c');
	await screen.sees('│ touch allowed', '1-9 pick');
	await screen.press('1');
	await screen.sees('enter allow');
	await screen.press('Enter');
	await screen.sees('Answered tax: allowed once');
	expect(existsSync(join(app.project, 'allowed'))).toBe(true);

	const write = await requestOf(app, 'tax');
	expect(write).toEqual({id: write.id, tool: 'Write', summary: 'tax.js: rate = 0.2;‹U+202E›↵', questions: null});
	const answer = (request, ...flags) => ['answer', 'tax', '--request', request.id, '--timeout=40', ...flags];
	expect((await app.refusal(...answer(write, '--allow'))).code).toBe('unseen');
	expect((await app.refusal(...answer(write, '--deny'), {env: {CLAUDECODE: '1'}})).code).toBe('inside-session');
	expect((await app.forkline(['answer', 'tax'])).stdout).toContain('Wants to create tax.js\n+ rate = 0.2;‹U+202E›');
	const reason = 'Ask ada@shop.dev for the rate.';
	expect((await app.json(...answer(write, '--deny', '--reason', reason))).answer.state).toBe('answered');
	await toldOf(app, reason);

	const asked = await requestOf(app, 'tax', write);
	expect(asked.questions).toEqual(questions);
	await app.json(...answer(asked, '--choice', 'Half-even', 'Cart', 'Tax'));
	await toldOf(app, '"How to round?"="Half-even", "Where?"="Cart, Tax"');

	// The user allows the command in Claude's own dialog, and the same command is asked again.
	const first = await requestOf(app, 'tax', asked);
	await screen.sees('c answer', 'echo once');
	await screen.press('c');
	await screen.sees('│ echo once');
	const terminal = await app.attach('tax', 'Do you want to proceed?');
	await terminal.press('1');
	await screen.sees('no longer open', 'has another request');
	await requestOf(app, 'tax', first);
	expect((await app.refusal(...answer(first, '--allow'))).code).toBe('request-gone');
	await terminal.press('Escape');
	await allWithdrawn(app);
	expect(app.read('count')).toBe('once\n');

	const log = app.read(join(storeOf(app), 'answers.jsonl'));
	expect(log.match(/answer\.confirmed/g)).toHaveLength(3);
	expect(log).not.toContain('ada@shop.dev');
});
