import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {tryLock} from '../../../source/system/lock.js';
import {startApp, startOldestApp} from '../../support/app.js';
import {addCodex, row, say} from '../../support/codex.js';
import {fillTurn, occurrences, rowBecomes, rule, scriptForgetting, smallWindow} from '../../support/context.js';

/** Fills a session, and returns the request of the turn that begins with its compaction. */
async function compact(app, id) {
	scriptForgetting(app.model);
	await fillTurn(app, id, 185_000);
	await app.session(id, 'idle');
	const terminal = await app.attach(id);
	await terminal.say('And on.');
	const request = await app.model.received(({all}) => all.includes('being continued from a previous'));
	return {terminal, request};
}

test('the oldest Claude Code gets the words back too', async () => {
	const app = await startOldestApp('tmux');
	const {id} = await app.start('cart', rule, ...smallWindow);
	expect(occurrences((await compact(app, id)).request.all, rule)).toBe(1);
	await rowBecomes(app, id, {compactions: 1, restored: true});
});

test('a session that Forkline did not start gets them back through the installed plugin', async () => {
	const app = await startApp();
	await app.json('setup');
	scriptForgetting(app.model);
	const terminal = await app.terminal(['claude', ...smallWindow, rule]);
	await terminal.sees('Done.');
	await terminal.say('/compact');
	await terminal.sees('Compacted');
	await terminal.say('And on.');
	expect(occurrences((await app.model.received('And on.')).all, rule)).toBe(1);
});

test('with `whenFull: nothing`, the compaction is counted and not called restored', async () => {
	const app = await startApp({host: 'tmux'});
	await app.json('config', 'set', 'whenFull', 'nothing');
	const {id} = await app.start('cart', rule, ...smallWindow);
	expect((await compact(app, id)).request.all).not.toContain(rule);
	await rowBecomes(app, id, {compactions: 1, restored: false, status: 'idle'});
});

test('if the text cannot be made in time, the session goes on, and gets it with its next prompt', async () => {
	const app = await startApp({host: 'tmux'});
	const {id} = await app.start('cart', rule, ...smallWindow);
	const store = join(app.state, 'projects', readdirSync(join(app.state, 'projects'))[0]);
	const run = readdirSync(join(store, 'live'))
		.find(name => /^\w{8}\.json$/.test(name))
		.split('.')[0];
	// This is what a worker that is stuck on a slow disk holds.
	const release = tryLock(join(store, 'locks', `restore-${run}`));
	const {terminal, request} = await compact(app, id);
	expect(request.all).not.toContain(rule);
	await rowBecomes(app, id, {compactions: 1, restored: false, status: 'idle'});
	release();
	await terminal.say('And further.');
	expect(occurrences((await app.model.received(({all}) => all.includes('And further.'))).all, rule)).toBe(1);
	await rowBecomes(app, id, {compactions: 1, restored: true});
});

test.each([
	[{CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '50'}, 90_000],
	[{CLAUDE_CODE_AUTO_COMPACT_WINDOW: '120000'}, 87_000],
])('with %j, Claude Code compacts at %i, as the gauge says', async (env, compactsAt) => {
	const app = await startApp({host: 'tmux'});
	Object.assign(app.env, env);
	const {id} = await app.start('cart', rule, ...smallWindow);
	scriptForgetting(app.model);
	await fillTurn(app, id, compactsAt - 2000);
	await rowBecomes(app, id, {context: {compactsAt}, status: 'idle'});
	await fillTurn(app, id, compactsAt + 1000);
	await rowBecomes(app, id, {context: {tokens: compactsAt + 1010}, compactions: 0, status: 'idle'});
	await fillTurn(app, id, 100);
	await rowBecomes(app, id, {compactions: 1});
});

test('Codex gets the words back after each compaction, and its gauge follows its setting', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app, {settings: ['model_auto_compact_token_limit = 100000']});
	const {model} = codex;
	await app.json('new', '--agent=codex', '--name=cart', rule);
	const terminal = await codex.trustHooks('cart');
	await row(app, 'cart', ({status, context}) => status === 'idle' && context?.compactsAt === 100_000);
	for (const compactions of [1, 2]) {
		let isFilled = false;
		model.rule(() => {
			const tokens = isFilled ? 100 : 120_000;
			isFilled = true;
			return {text: 'Done.', tokens};
		});
		await say(terminal, `Fill ${compactions}.`);
		await rowBecomes(app, 'cart', {status: 'idle', context: {tokens: 120_010}});
		await say(terminal, `Go on ${compactions}.`);
		// Codex compacts before its hook reports the prompt, so the row can be idle and restored before this request.
		await model.received(({all}) => all.includes(`Go on ${compactions}.`));
		await rowBecomes(app, 'cart', {compactions, restored: true, status: 'idle'});
		const {all} = model.requests.at(-1);
		expect([occurrences(all, '[Forkline restores'), occurrences(all, `> ${rule}`)]).toEqual([1, 1]);
	}
	const {turns} = await app.json('read', 'cart');
	expect(turns.filter(({role, text}) => role === 'user' && text.includes(rule))).toHaveLength(1);
});
