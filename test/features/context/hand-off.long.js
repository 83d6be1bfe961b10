import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp, startOldestApp} from '../../support/app.js';
import {fillTurn, rowBecomes, rule, smallWindow, waitForSuccessor} from '../../support/context.js';
import {eventually} from '../../support/eventually.js';
import {filesUnder, storeOf} from '../../support/files.js';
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

/** With no mod, and a hook of the user's that keeps `/clear` running. `meanwhile` comes before Forkline looks at the fresh conversation. */
async function clearSlowly(meanwhile) {
	const app = await startOldestApp('tmux');
	const waitFor = name => `until [ -e ${app.root}/${name} ]; do sleep 0.1; done`;
	const hooks = {SessionStart: [{matcher: 'clear', hooks: [{type: 'command', command: waitFor('finish')}]}]};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({hooks}));
	const tmux = join(app.root, 'bin/tmux');
	renameSync(tmux, `${tmux}-real`);
	const holdAfterEnter = `#!/bin/sh\ncase "$*" in *send-keys*Enter) "$0-real" "$@"; ${waitFor('look')};; *) exec "$0-real" "$@";; esac`;
	app.write(tmux, holdAfterEnter, {mode: 0o755});

	const session = await begin(app);
	await fillTurn(app, session.id, 60_000);
	const {id} = await app.session('cart-2');
	const reports = () => filesUnder(join(storeOf(app), 'live')).filter(path => path.endsWith('.json'));
	await eventually(() => reports().some(path => JSON.parse(app.read(path)).session === id));
	const terminal = await app.attach('cart-2');
	await meanwhile?.(terminal);
	app.write(join(app.root, 'look'), '');
	await app.session('cart-2', 'working');
	app.write(join(app.root, 'finish'), '');
	return {...session, terminal};
}

test('with no mod, it types into tmux, and waits for the clearing to end', async () => {
	const {app, id, pid} = await clearSlowly();
	const successor = await waitForSuccessor(app, id);
	expect(successor.pid).toBe(pid);
	await app.handoff(successor.handoff, 'consumed');
});

test('with no mod, a draft in the fresh conversation holds the first line back, and the user is told', async () => {
	const {app, id, terminal} = await clearSlowly(async terminal => {
		await terminal.type('half a thought');
		await terminal.sees('half a thought');
	});
	await rowBecomes(app, id, {selfHandoff: 'cleared, and its first line was not sent: the user has a draft'});
	const [handoff] = await app.handoffs();
	await terminal.press('Enter');
	await terminal.sees(new RegExp(`--first-line\\s+${handoff.id}`));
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
