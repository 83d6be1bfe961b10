import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {callIn, forklineTool} from '../../support/script.js';

const rule = 'Whatever happens, never touch the ledger table.';
const failingTest = "require('node:test').test('refunds a quince', () => require('node:assert').equal(1, 2));\n";

test('a rule typed mid-turn reaches the tenth receiver, which can recall the failing run', async () => {
	const app = await startApp({host: 'tmux'});
	await app.commit('cart.test.js', failingTest);
	await app.start('root', 'Begin.', '--claude-arg=--allowedTools=Bash', '--permission-mode', 'manual');
	const terminal = await app.attach('root');
	const release = app.model.hold('Run the tests.');
	await terminal.say('Run the tests.');
	await app.model.received('Run the tests.');
	await terminal.say(rule);
	await terminal.sees(/queued/i);
	release({tool: 'Bash', input: {command: 'node --test 2>&1 | tail -40'}});
	expect((await app.model.received(rule)).result).toContain('refunds a quince');
	await app.session('root', 'idle');

	let source = 'root';
	let handoff;
	for (let step = 1; step <= 10; step++) {
		await app.json('send', source, `Step ${step}. ${'Mind the details. '.repeat(100)}`, '--wait');
		await app.session(source, 'idle');
		({handoff} = await app.json('fork', source, `--task=step-${step}`, '--stop-source', '--wait'));
		source = (await app.session(`step-${step}`, 'idle')).name;
	}

	const document = app.read(handoff.path);
	expect(document).toContain(`typed during the turn:\n> ${rule}`);
	expect(document).toMatch(/## OPEN THREADS[\s\S]*node --test/);
	expect(Buffer.byteLength(document)).toBeLessThan(64_000);
	expect((await app.json('handoff', 'line', handoff.id)).handoffs).toHaveLength(10);

	rmSync(join(app.env.HOME, '.claude/projects'), {recursive: true});
	const recalled = await callIn(app, source, forklineTool('recall', {query: 'quince'}));
	expect(recalled).toContain('node --test');
	expect(recalled).toContain('failed');
});
