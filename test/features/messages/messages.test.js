import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {arrivals} from '../../support/script.js';

const manual = ['--permission-mode', 'manual'];
const stateOf = async (app, {id}) => (await app.messages()).find(message => message.id === id).state;
const delivered = (app, message) => eventually(async () => (await stateOf(app, message)) === 'delivered');

describe.each(hosts)('on %s', host => {
	test('text that a terminal would obey arrives as written, once and in order', async () => {
		const app = await startApp({host});
		await app.start('checkout');
		const terminal = await app.attach('checkout');
		const texts = [
			'!touch x',
			'/nosuch',
			'exit',
			'ends in \\',
			'ends in ;',
			'--wait',
			'twice',
			'twice',
			'<b> & "修复" @cart.js',
			'🙂'.repeat(2000),
			'w'.repeat(2000),
		];
		for (const text of texts) await app.json('send', 'checkout', '--', text);
		await app.json('send', 'checkout', 'the last one', '--wait');
		expect(arrivals(await app.model.received('the last one'))).toEqual([...texts, 'the last one']);
		await terminal.sees('Message from the user, at a shell: the last one');
		expect(existsSync(join(app.project, 'x'))).toBe(false);
		await app.session('checkout', 'idle');
	});
});

test('a message does not answer a permission dialog', async () => {
	const app = await startApp();
	app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch made'}});
	await app.json('new', '--name=checkout', ...manual, 'Make a file');
	await app.session('checkout', 'waiting');
	const terminal = await app.attach('checkout', 'touch made');
	expect(await app.refusal('send', 'checkout', '1', '--wait', '--timeout', '1.5')).toMatchObject({code: 'timeout'});
	const [message] = await app.messages();
	expect([message.state, (await app.session('checkout')).status]).toEqual(['queued', 'waiting']);
	// No hook fires for a dismissed dialog, and no command runs until the model has the message.
	await terminal.press('Escape');
	await app.model.received('] 1');
	await delivered(app, message);
	expect(existsSync(join(app.project, 'made'))).toBe(false);
});

test('a message does not answer a question', async () => {
	const app = await startApp();
	const options = ['Red', 'Green'].map(label => ({label, description: label}));
	app.model.on('Ask me', {
		tool: 'AskUserQuestion',
		input: {questions: [{question: 'Which colour?', header: 'Colour', multiSelect: false, options}]},
	});
	await app.json('new', '--name=checkout', ...manual, 'Ask me');
	const terminal = await app.attach('checkout', 'Which colour?');
	await app.refusal('send', 'checkout', 'Green', '--wait', '--timeout', '1.5');
	expect(app.model.requests.filter(request => request.result)).toEqual([]);
	await terminal.press('Enter');
	expect((await app.model.received(request => request.result)).result).toContain('"Red"');
	await delivered(app, (await app.messages())[0]);
});

test("a message leaves the user's draft alone", async () => {
	const app = await startApp();
	await app.start('checkout');
	const terminal = await app.attach('checkout');
	await terminal.type('half a sente');
	await terminal.sees('half a sente');
	await app.json('send', 'checkout', 'news from outside', '--wait');
	expect((await app.model.received('news from outside')).all).not.toContain('half a');
	await terminal.type('nce');
	await terminal.sees(/^❯\shalf a sentence$/m);
});

test('during a long turn messages wait, and can be withdrawn; at the end of the session they fail', async () => {
	const app = await startApp();
	const finish = app.model.hold('long job');
	app.model.hold('second job');
	await app.json('new', '--name=checkout', 'long job');
	await app.model.received('long job');
	const {message: regretted} = await app.json('send', 'checkout', 'never mind this');
	const {message: kept} = await app.json('send', 'checkout', 'second job');
	expect((await app.json('cancel', regretted.id)).message).toMatchObject({state: 'failed', reason: 'withdrawn'});
	expect(await stateOf(app, kept)).toBe('queued');
	finish({text: 'Finished.'});
	expect(arrivals(await app.model.received('second job'))).toEqual(['second job']);
	expect(await app.refusal('cancel', kept.id)).toMatchObject({code: 'not-queued'});

	const {message: late} = await app.json('send', 'checkout', 'too late');
	process.kill((await app.session('checkout')).pid, 'SIGKILL');
	await app.session('checkout', 'ended');
	expect(await stateOf(app, late)).toBe('failed');
	expect((await app.forkline(['send', 'checkout', 'anyone there'])).stderr).toBe(
		'error: "checkout" has ended, so it cannot take a message\nhint: run `forkline resume checkout`, then send it again',
	);
});

test('a message sent the moment a session is started arrives', async () => {
	const app = await startApp();
	await app.json('new', '--name=checkout');
	await app.json('send', 'checkout', 'early bird', '--wait');
	expect(arrivals(await app.model.received('early bird'))).toEqual(['early bird']);
});
