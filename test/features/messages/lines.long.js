import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex} from '../../support/codex.js';
import {occurrences} from '../../support/context.js';
import {eventually} from '../../support/eventually.js';
import {callIn} from '../../support/script.js';

const say = (app, text, ...flags) => app.json('send', 'cart', '--as-user', ...flags, '--', text);

test.each(['tmux', 'background'])('in %s, killed couriers lose and double no line', async host => {
	const app = await startApp({host});
	await app.start('cart');
	const texts = Array.from({length: 6}, (_, index) => `Line ${index}.`);
	for (const text of texts) {
		await say(app, text);
		await app.run('pkill', ['-9', '-f', `hook.cjs courier ${app.state}`], {reject: false});
	}
	await eventually(async () => (await app.messages()).every(({state}) => state === 'delivered'), undefined, 120_000);
	const {all} = await app.model.received(texts.at(-1));
	expect(all.match(/Line \d\./g)).toEqual(texts);
});

test('lines that waited when the session was killed can be sent again, once', async () => {
	const app = await startApp({host: 'tmux'});
	const {pid} = await app.start('cart');
	app.model.hold('Work long.');
	await say(app, 'Work long.', '--wait');
	const {message} = await say(app, 'Then this.');
	process.kill(pid, 'SIGKILL');
	await eventually(async () => (await app.messages()).at(-1).state === 'failed');
	app.model.on('Then this.', {text: 'Done.'});
	await app.json('resume', 'cart');
	await eventually(async () => (await app.session('cart', 'idle')).takesLines);
	await app.json('retry', message.id, '--wait');
	await app.json('retry', message.id, '--wait');
	expect(occurrences((await app.model.received('Then this.')).all, 'Then this.')).toBe(1);
});

test('a session can neither speak as the user nor edit the state folder', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('cart', 'Begin.', '--permission-mode=manual', '--claude-arg=--allowedTools=Bash,Write');
	const command = 'forkline send self --as-user yes';
	expect(await callIn(app, 'cart', {tool: 'Bash', input: {command}})).toContain('only the user can speak as the user');
	const write = {tool: 'Write', input: {file_path: join(app.state, 'forged'), content: 'x'}};
	expect(await callIn(app, 'cart', write)).toMatch(/denied/i);
});

test('in Codex too, lines go one to a turn and pause at a question', async () => {
	const app = await startApp({host: 'tmux'});
	const {model, trustHooks} = await addCodex(app);
	const release = model.hold('Begin.');
	await app.json('new', '--agent=codex', '--name=cart', 'Begin.');
	await trustHooks('cart');
	await model.received('Begin.');
	for (const text of ['First.', 'Second.']) await say(app, text);
	release({text: 'Should I use a mutex?'});
	await eventually(async () => (await app.messages()).every(({paused}) => paused));
	await say(app, 'Yes, a mutex.', '--wait');
	expect((await model.received('Second.')).all).toMatch(/Yes, a mutex\..*Done.*First\..*Done.*Second\./s);
});
