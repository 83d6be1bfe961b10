import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {addGemini, geminiPrompt, quotaExhausted, sayToGemini, shell} from '../../support/gemini.js';
import {firstLineMark, pathInFirstLine, sampleDocument} from '../../support/script.js';

async function start(options) {
	const app = await startApp({host: 'tmux'});
	return {app, ...(await addGemini(app, options))};
}

const shows = (app, name, fields) =>
	eventually(async () => {
		expect(await app.session(name)).toMatchObject(fields);
		return true;
	});

test('a session shows its true status through dialogs, Esc, errors, /clear and a resume', async () => {
	const {app, model} = await start();
	const release = model.hold('Begin');
	await app.json('new', '--agent', 'gemini', '--name', 'cart', '--model', 'gemini-2.5-pro', '--', '-Begin with cents.');
	expect(await model.received('-Begin with cents.')).toMatchObject({model: 'gemini-2.5-pro'});
	await shows(app, 'cart', {status: 'working', agentLacks: []});
	release({text: 'Begun.'});
	await shows(app, 'cart', {status: 'idle', unread: true, usage: {input: 100, output: 10}});

	const terminal = await app.attach('cart', geminiPrompt);
	model.on('Build it', shell('until rm go; do sleep 0.2; done'), {text: 'Built.'});
	await sayToGemini(terminal, 'Build it');
	await shows(app, 'cart', {status: 'waiting', waitingFor: 'permission: Shell'});
	await terminal.sees('Allow once');
	await terminal.press('Enter');
	await shows(app, 'cart', {status: 'working', activity: expect.stringContaining('until rm go')});
	app.write('go', '');
	await shows(app, 'cart', {status: 'idle'});

	model.hold('Think long');
	await sayToGemini(terminal, 'Think long');
	await model.received('Think long');
	await shows(app, 'cart', {status: 'working'});
	await terminal.press('Escape');
	await shows(app, 'cart', {status: 'idle', error: null});

	model.on('Remove it', shell('rm cart.js'));
	await sayToGemini(terminal, 'Remove it');
	await shows(app, 'cart', {status: 'waiting'});
	await terminal.sees('Allow once');
	await terminal.press('Escape');
	await shows(app, 'cart', {status: 'idle'});

	model.on('Go wrong', {status: 400, error: 'The request is not valid.'});
	await sayToGemini(terminal, 'Go wrong');
	await shows(app, 'cart', {status: 'idle', error: 'The request is not valid.', outOfQuota: false});

	model.on('Spend it all', quotaExhausted);
	await sayToGemini(terminal, 'Spend it all');
	await shows(app, 'cart', {status: 'waiting', waitingFor: 'a usage limit', outOfQuota: true});
	await terminal.press(/(\d)\. Stop/.exec(await terminal.sees('. Stop'))[1]);
	await shows(app, 'cart', {status: 'idle', error: expect.stringContaining('quota'), outOfQuota: true});

	await sayToGemini(terminal, '/clear');
	await terminal.loses('daily quota');
	await terminal.sees('Tips for getting started');
	await sayToGemini(terminal, 'Keep the receipts');
	await model.received('Keep the receipts');
	await shows(app, 'cart-2', {status: 'idle', error: null});
	await sayToGemini(terminal, '/quit');
	await shows(app, 'cart-2', {status: 'ended', cutOff: false});
	expect(await app.sessions()).toHaveLength(2);

	await app.json('resume', 'cart-2');
	const resumed = await app.attach('cart-2', geminiPrompt);
	await resumed.sees('Keep the receipts');
	await shows(app, 'cart-2', {status: 'idle'});
	model.hold('Go on');
	await sayToGemini(resumed, 'Go on');
	expect((await model.received('Go on')).all).toContain('Keep the receipts');
	await resumed.press('Escape');
	await shows(app, 'cart-2', {status: 'idle'});
	expect((await app.json('read', 'cart-2')).turns.at(-1)).toMatchObject({role: 'user', text: 'Go on'});
	await app.tmux('kill-server');
	await shows(app, 'cart-2', {status: 'ended', cutOff: true});
});

test('a message arrives at the end of a turn, with a receipt, and an idle session takes none', async () => {
	const {app, model} = await start();
	const release = model.hold('Begin.');
	await app.json('new', '--agent', 'gemini', '--name', 'cart', 'Begin.');
	await model.received('Begin.');
	await app.json('send', 'cart', 'Use whole cents.');
	expect(await app.messages()).toMatchObject([{state: 'queued'}]);
	release({text: 'Begun.'});
	await model.received('Use whole cents.');
	await eventually(async () => (await app.messages())[0].state === 'delivered');
	await app.session('cart', 'idle');
	const {turns} = await app.json('read', 'cart');
	expect(turns.map(({text}) => text)).toEqual(['Begin.', 'Begun.', 'Use whole cents.', 'Done.']);
	expect((await app.refusal('send', 'cart', 'Wake up.')).message).toContain('idle');

	model.hold('Think long');
	const terminal = await app.attach('cart', geminiPrompt);
	await sayToGemini(terminal, 'Think long');
	await model.received('Think long');
	await app.json('send', 'cart', 'Too late.');
	await terminal.press('Escape');
	await eventually(async () => (await app.messages()).some(({state}) => state === 'failed'));
	expect(model.requests.filter(({all}) => /Wake up|Too late/.test(all))).toEqual([]);
});

test.each([
	['in the project', []],
	['in a worktree', ['--worktree', 'refunds']],
])('a receiver %s gets the verdict, and reads its sources unasked', async (_place, flags) => {
	const {app, model} = await start({trusted: false});
	app.write(join(app.env.HOME, '.gemini/trustedFolders.json'), JSON.stringify({[app.env.HOME]: 'TRUST_FOLDER'}));
	await app.start('source', 'Never round a refund up.');
	const beside = ({all}, name) => join(dirname(pathInFirstLine(all)), name);
	const open = name => request =>
		flags.length > 0
			? {tool: 'read_file', input: {file_path: beside(request, name)}}
			: shell(`cat ${beside(request, name)}`);
	model.on(firstLineMark, open('HANDOFF.md'), open('conversation.md'), shell('touch made'));
	const {handoff} = await app.json('fork', 'source', '--agent', 'gemini', '--name', 'next', ...flags, '--wait');
	expect(handoff.state).toBe('consumed');
	await shows(app, 'next', {status: 'waiting', waitingFor: 'permission: Shell'});
	const [first, document, conversation] = model.requests;
	expect(first.last).toMatch(/<hook_context>.*verdict.*read them with cat/is);
	expect(document.result).toContain('Amounts are whole cents');
	expect(conversation.result).toContain('Never round a refund up.');
});

test.each([
	['trusts the folder', '1', true],
	['does not trust the folder', '3', true],
	['trusts the folder, and has no extension', '1', false],
])('the first line reaches the model once, after the user %s', async (_choice, key, extension) => {
	const {app, model, home, transcripts} = await start({trusted: false, extension});
	const {handoff} = await app.json('handoff', 'write', sampleDocument);
	const {session} = await app.json('open', handoff.id, '--agent', 'gemini');
	const terminal = await app.attach(session.id, 'Do you trust the files');
	if (extension) await shows(app, session.id, {status: 'waiting', waitingFor: 'a start-up dialog: folder trust'});
	expect(model.requests).toEqual([]);
	expect(() => app.read(join(home, 'trustedFolders.json'))).toThrow('ENOENT');

	await terminal.press(key);
	await terminal.sees('I have read the handoff.');
	expect(model.requests.filter(({last}) => last.includes(firstLineMark))).toHaveLength(1);
	expect(model.requests.at(-1).result).toContain('Amounts are whole cents');
	expect(transcripts()).toHaveLength(1);
	await app.handoff(handoff.id, extension ? 'consumed' : 'ready');
	await shows(app, session.id, {status: 'idle', agentLacks: extension ? [] : expect.arrayContaining(['status'])});
});

test('the prompt of a new session waits for the same answer, and Esc there ends the session', async () => {
	const {app, model} = await start({trusted: false});
	await app.json('new', '--agent', 'gemini', '--name', 'left', 'Never sent.');
	await (await app.attach('left', 'Do you trust the files')).press('Escape');
	await app.session('left', 'ended');
	await app.json('new', '--agent', 'gemini', '--name', 'cart', 'Say "$HOME" once.');
	const terminal = await app.attach('cart', 'Do you trust the files');
	await terminal.press('1');
	await terminal.sees('Done.');
	await app.session('cart', 'idle');
	expect(model.requests.map(({body}) => body.contents.at(-1).parts.at(-1).text)).toEqual(['Say "$HOME" once.']);
});

test("an earlier release's extension still gives receipts, and is said to be old", async () => {
	const {app, home} = await start();
	const hooksFile = join(home, 'extensions/forkline/hooks/hooks.json');
	const words = [join(app.state, 'runtime/node'), join(app.state, 'runtime/current/hook.cjs'), 'receipt', app.state];
	const command = [...words, join(app.env.HOME, '.config/forkline')].join(' ');
	app.write(hooksFile, JSON.stringify({hooks: {BeforeAgent: [{hooks: [{type: 'command', command}]}]}}));
	const {handoff} = await app.json('handoff', 'write', sampleDocument);
	const {session} = await app.json('open', handoff.id, '--agent', 'gemini');
	await app.handoff(handoff.id, 'consumed');
	expect((await app.session(session.id)).agentLacks).toContain('status');
	expect((await app.forkline(['doctor'])).stdout).toMatch(/Gemini.*earlier release/);
	expect((await app.forkline(['setup', '--gemini'])).stdout).toContain('Replaced the old Gemini extension');
	expect((await app.forkline(['doctor'])).stdout).not.toContain('earlier release');
});
