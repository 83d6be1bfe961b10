import {appendFileSync, cpSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {filesUnder, storeOf} from '../support/files.js';
import {callIn, forklineTool} from '../support/script.js';
import {isLong, seeded, timeout} from './size.js';

const troubles = async (app, ...args) =>
	(await app.json('doctor', ...args)).checks.filter(({status}) => status !== 'ok').map(({name}) => name);

test('a damaged line anywhere is explained, and repaired after a backup', {timeout}, async () => {
	const app = await startApp();
	await app.start('checkout');
	const {handoff, session} = await app.json('fork', 'checkout', '--wait');
	for (const name of ['checkout', session.id]) await app.json('stop', name);
	const journal = join(storeOf(app), 'journal.jsonl');
	const lines = app.read(journal).trimEnd().split('\n');
	const chosen = isLong
		? [...lines.keys()]
		: [
				0,
				lines.findIndex(line => line.includes('handoff.created')),
				...seeded(2).map(chance => Math.floor(chance * lines.length)),
			];
	for (const index of chosen) {
		const damaged = `${lines.with(index, `${lines[index].slice(0, 30)}\0\0garbage`).join('\n')}\n`;
		app.write(journal, damaged);
		expect(await app.sessions()).toHaveLength(2);
		expect((await app.forkline(['doctor'])).stdout).toMatch(
			new RegExp(`damaged at line ${index + 1}\\n[\\s\\S]*--repair`),
		);
		const {backup} = await app.json('doctor', '--repair');
		expect(app.read(join(backup, 'journal.jsonl')).startsWith(damaged)).toBe(true);
		expect(await troubles(app)).toEqual([]);
		const state = lines[index].includes('handoff.delivered') ? 'ready' : 'consumed';
		expect(await app.handoffs()).toMatchObject([{id: handoff.id, path: handoff.path, state}]);
	}
});

test('a first line whose receipt was lost is not sent again', async () => {
	const app = await startApp();
	const {handoff, session} = await app.json('open', app.write('plan.md', 'The plan.'), '--wait');
	await app.model.received(request => request.result);
	await app.json('stop', session.id);
	const journal = join(storeOf(app), 'journal.jsonl');
	app.write(journal, app.read(journal).replace(/.*(handoff\.delivered|session\.prompted).*\n/g, ''));
	expect(await app.json('retry', handoff.id)).toMatchObject({
		handoff: {state: 'consumed', receivers: [session.id]},
		session: {status: 'ended'},
	});
});

test('a full disk is explained', async () => {
	const app = await startApp();
	await app.json('handoff', 'write', 'The first.');
	const full = args =>
		app.run('sh', ['-c', 'ulimit -f 1; exec "$@"', '-', process.execPath, app.cli, ...args], {reject: false});
	expect((await full(['handoff', 'write', 'The second.'])).stderr).toContain('free some space');
	expect(await full(['doctor'])).toMatchObject({
		exitCode: 1,
		stdout: expect.stringMatching(/disk +problem[^\n]*\n.*free some space/),
	});
	expect((await app.json('handoff', 'show')).document).toContain('The first.');
	expect((await app.json('handoff', 'write', 'The second.')).generation).toBe(2);
});

test('after the clock is set back, status and order hold, and doctor says why', async () => {
	const app = await startApp();
	await app.start('checkout');
	await app.json('send', 'checkout', 'before', '--wait');
	await app.session('checkout', 'idle');
	// Every time that was written so far now lies a day ahead.
	for (const path of filesUnder(storeOf(app)).filter(each => /\.jsonl?$/.test(each))) {
		app.write(
			path,
			app.read(path).replace(/"at":(\d+)/g, (_, time) => `"at":${Number(time) + 86_400_000}`),
		);
	}
	const finish = app.model.hold('] after');
	await app.json('send', 'checkout', 'after', '--wait');
	await app.session('checkout', 'working');
	finish({text: 'Done.'});
	await app.session('checkout', 'idle');
	expect((await app.messages()).map(({text}) => text)).toEqual(['before', 'after']);
	expect(await troubles(app)).toEqual(['clock']);
});

test('live sessions go on when Forkline is removed or upgraded under them', async () => {
	const app = await startApp();
	const [current, old] = [app.cli, join(app.root, 'old')];
	cpSync(dirname(current), old, {recursive: true});
	for (const path of filesUnder(old).filter(each => /\.c?js$/.test(each)))
		app.write(path, app.read(path).replace(/"\d+\.\d+\.\d+-[0-9a-f]{12}"/g, '"0.0.1-older"'));
	app.cli = join(old, 'cli.js');
	await app.start('checkout');
	const terminal = await app.attach('checkout');
	rmSync(old, {recursive: true});
	app.model.on('Save it', forklineTool('handover_put', {text: 'Saved with no package.'}), {text: 'It is saved.'});
	await terminal.say('Save it');
	await terminal.sees('It is saved.');

	app.cli = current;
	expect(await callIn(app, 'checkout', forklineTool('handover_get'))).toContain('Saved with no package.');
	expect((await app.json('doctor')).checks.find(({name}) => name === 'hooks').detail).not.toContain('older');
	rmSync(join(app.state, 'runtime/current/hook.cjs'));
	expect(await troubles(app, '--repair')).toEqual(['hooks']);
	appendFileSync(join(storeOf(app), 'journal.jsonl'), '{"v":1,"at":1,"type":"from.a.later.release"}\n');
	await app.json('send', 'checkout', 'after the repair', '--wait');
});
