import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {
	fillTurn,
	isSummaryRequest,
	occurrences,
	rowBecomes,
	rule,
	scriptForgetting,
	smallWindow,
} from '../../support/context.js';
import {eventually} from '../../support/eventually.js';
import {plantedToken} from '../../support/transcripts.js';

test('a rule of the first turn is in the request after each of five compactions, once', async () => {
	const app = await startApp({host: 'tmux'});
	const {model} = app;
	await app.commit('check.sh', 'echo "2 failed"; exit 1\n');
	scriptForgetting(model);
	const flags = [...smallWindow, '--permission-mode=acceptEdits', '--claude-arg=--allowedTools=Bash'];
	const {id} = await app.start('cart', `${rule} The token is ${plantedToken}.`, ...flags);
	const requestAfterSummary = async number => {
		const summary = await eventually(() => model.requests.filter(isSummaryRequest)[number - 1]);
		return eventually(() => model.requests[model.requests.indexOf(summary) + 1]);
	};
	const compacted = number => rowBecomes(app, id, {compactions: number, restored: true, status: 'idle'});

	// In mid-turn, with the prompt that is being worked on.
	const steps = [
		{tool: 'Write', input: {file_path: `${app.project}/refund.js`, content: 'export const refundInCents = 0;\n'}},
		{tool: 'Bash', input: {command: 'sh check.sh'}, tokens: 185_000},
	];
	model.rule(request => !isSummaryRequest(request) && request.all.includes('Add refunds.') && steps.shift());
	const terminal = await app.attach(id);
	await terminal.say('Add refunds.');
	const {all: first} = await requestAfterSummary(1);
	const restored = first.slice(first.indexOf('[Forkline restores'));
	expect(restored).toMatch(/> Keep the v1 API working\.[\s\S]*> Add refunds\./);
	for (const part of ['`sh check.sh`: failed, exit 1', '- `refund.js`', 'refundInCents', 'recall tool'])
		expect(restored).toContain(part);
	expect(first).not.toContain(plantedToken);
	await compacted(1);

	for (const number of [2, 3, 4, 5]) {
		// Claude Code gives up compacting by itself if that is needed three times within a few turns.
		if (number % 2 === 0) {
			await terminal.say('/compact');
			await compacted(number);
		} else {
			await fillTurn(app, id, 185_000);
			await app.session(id, 'idle');
		}
		await fillTurn(app, id, 100);
		const {all} = await requestAfterSummary(number);
		expect([number, occurrences(all, rule), occurrences(all, '[Forkline restores')]).toEqual([number, 1, 1]);
		await compacted(number);
	}
	await terminal.close();

	expect(await app.sessions()).toHaveLength(1);
	expect(await app.handoffs()).toEqual([]);
	expect(occurrences((await app.json('handoff', 'draft', id)).document, rule)).toBe(1);
	expect((await app.json('search', 'v1 API')).matches).toMatchObject([{role: 'user', turn: 1}]);
	const screen = await app.screen();
	await screen.sees('↻5', /Compacted +5 compactions, your words/);
	await screen.type('t');
	await screen.sees('Recent names');
	await screen.type('[');
	await screen.sees('Forkline (restored)');
});

test('the gauge is a share of the point of compaction, and near it the session wants the user once', async () => {
	const app = await startApp({host: 'tmux'});
	const {id} = await app.start('cart');
	await fillTurn(app, id, 330_000);
	const screen = await app.screen();
	await screen.sees(/cart +full +Nearly full: f forks.* 90%/, '1 full');
	expect((await app.session(id)).context).toEqual({tokens: 330_010, window: 1_000_000, compactsAt: 367_000});

	await app.json('seen', id);
	await fillTurn(app, id, 340_000);
	await screen.sees(/cart +done +Nearly full.* 93%/);
	expect(await app.session(id)).toMatchObject({nearlyFull: false, compactions: 0});
});

test('the point of compaction is the one that the mod reports for the turn that has just ended', async () => {
	const app = await startApp({host: 'tmux'});
	// A large first request moves the point up from 367,000.
	app.model.on('Read it all.', {text: 'Read.', tokens: 700_000});
	const {id} = await app.start('cart', 'Read it all.');
	await rowBecomes(app, id, {context: {tokens: 700_010, compactsAt: 967_000}, nearlyFull: false});
});
