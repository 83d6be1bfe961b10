import {expect, test} from 'vitest';
import {startApp, startOldestApp} from '../../support/app.js';
import {fillTurn, rowBecomes, rule, smallWindow, waitForSuccessor} from '../../support/context.js';
import {firstLineMark, scribeMark, scriptTheJob} from '../../support/script.js';

async function begin(starting = startApp({host: 'tmux'})) {
	const app = await starting;
	await app.json('config', 'set', 'whenFull', 'handoff');
	await app.json('config', 'set', 'contextBudget', '50k');
	return {app, ...(await app.start('cart', rule, ...smallWindow))};
}

const outcomeHolds = words => ({selfHandoff: expect.stringContaining(words)});

test('a turn that ended on a question is asked again', async () => {
	const {app, id} = await begin();
	await fillTurn(app, id, 60_000, 'The test is flaky.\n\nA temporary folder or a mutex?');
	await waitForSuccessor(app, id);
	const {last} = await app.model.received(firstLineMark);
	expect(last).toMatch(/a question to the user: "A temporary folder or a mutex\?"\n.*ask it again and wait/);
});

test('if the user speaks first nothing is cleared, and the next handoff takes the place of the stale one', async () => {
	const {app, id} = await begin();
	const finishDocument = app.model.hold(scribeMark);
	await fillTurn(app, id, 60_000);
	await app.model.received(scribeMark);
	app.model.on('Wait, one more thing.', {text: 'Noted.', tokens: 100});
	const terminal = await app.attach(id);
	await terminal.say('Wait, one more thing.');
	await terminal.sees('Noted.');
	finishDocument();
	await rowBecomes(app, id, {status: 'idle', ...outcomeHolds('not cleared, since a new turn began')});
	expect(await app.sessions()).toHaveLength(1);

	scriptTheJob(app.model);
	await fillTurn(app, id, 60_000);
	const successor = await waitForSuccessor(app, id);
	const [stale, fresh] = await app.handoffs();
	expect([stale.archived, fresh.id]).toEqual([true, successor.handoff]);
	expect(app.read(fresh.path)).toContain('> Wait, one more thing.');
});

test('a fresh conversation that is already past the budget does not loop', async () => {
	const {app, id} = await begin();
	app.model.on(firstLineMark, {text: 'I have read the handoff.', tokens: 70_000});
	await fillTurn(app, id, 60_000);
	const successor = await waitForSuccessor(app, id);
	await fillTurn(app, successor.id, 71_000);
	await rowBecomes(app, successor.id, outcomeHolds('already past the budget, so raise contextBudget'));
	expect([(await app.handoffs()).length, (await app.sessions()).length]).toEqual([1, 2]);
});

test('with no mod, it types into tmux', async () => {
	const {app, id, pid} = await begin(startOldestApp('tmux'));
	await fillTurn(app, id, 60_000);
	const successor = await waitForSuccessor(app, id);
	expect(successor.pid).toBe(pid);
	await app.handoff(successor.handoff, 'consumed');
});

test('with no mod and no terminal, the handoff is left ready and the user is told', async () => {
	const {app, id} = await begin(startOldestApp('background'));
	await fillTurn(app, id, 60_000);
	await rowBecomes(app, id, outcomeHolds('its handoff is ready to open; not cleared'));
	const [handoff] = await app.handoffs();
	expect(handoff.state).toBe('ready');
	await (await app.screen()).sees('its handoff is ready');
	const terminal = await app.attach(id);
	await terminal.say('Go on.');
	await terminal.sees(`open ${handoff.id}`);
});
