import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {arrivals} from '../support/script.js';
import {isLong, seeded, timeout} from './size.js';

const times = (count, make) => Array.from({length: count}, (_, index) => make(index));

test('20 writers at once get 20 generations', {timeout}, async () => {
	const app = await startApp();
	const written = await Promise.all(times(20, index => app.json('handoff', 'write', `Writer ${index}.`)));
	expect(written.map(({generation}) => generation).sort((one, other) => one - other)).toEqual(
		times(20, index => index + 1),
	);
	const [handoff, ...others] = await app.handoffs();
	expect([app.read(handoff.path).split('\n')[0], others]).toEqual([
		`Writer ${written.findIndex(({generation}) => generation === 20)}.`,
		[],
	]);
});

test('a writer whose earlier generation is dropped as it reads goes on from the newest', async () => {
	const app = await startApp();
	await app.json('handoff', 'write', 'The first.', '--notes=Keep the quince.');
	// Five other writers get in as it opens the words of the first generation.
	const overtaker = app.write(
		join(app.root, 'overtake.cjs'),
		`const fs = require('node:fs'); const open = fs.openSync; let left = 5; delete process.env.NODE_OPTIONS;
		const write = () => require('node:child_process').execFileSync(process.execPath, [process.argv[1], 'handoff', 'write', 'Fast.']);
		fs.openSync = (...args) => {
			while (String(args[0]).endsWith('/1/words.md') && left-- > 0) write();
			return open(...args);
		};`,
	);
	const slow = await app.json('handoff', 'write', 'Slow.', {env: {NODE_OPTIONS: `--require ${overtaker}`}});
	expect(slow.generation).toBe(7);
	expect(app.read(slow.handoff.path)).toContain('Keep the quince.');
});

test('10 launches at once are 10 sessions, each with its own prompt', {timeout}, async () => {
	const app = await startApp();
	const started = await Promise.all(times(10, index => app.json('new', `Do the same five words, job ${index}.`)));
	for (const [index, {session}] of started.entries()) {
		const request = await app.model.received(`job ${index}.`);
		expect((await app.session(session.id, 'idle')).claudeSessionId).toBe(request.session);
	}
	expect(new Set((await app.sessions()).map(({name}) => name)).size).toBe(10);
});

test('messages to idle, busy and asking sessions are not lost, doubled, reordered or wrongly called delivered', {
	timeout,
}, async () => {
	const app = await startApp();
	const finish = app.model.hold('long job');
	app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch made'}});
	await app.start('idle');
	await app.json('new', '--name=busy', 'long job');
	await app.json('new', '--name=asking', '--permission-mode=manual', 'Make a file');
	const terminal = await app.attach('asking', 'touch made');
	await app.model.received('long job');
	const names = ['idle', 'busy', 'asking'];
	const planned = seeded(isLong ? 1000 : 45).map((chance, index) => ({
		to: names[index % 3],
		text: `${index} ${'x'.repeat(Math.floor(chance ** 8 * 1900))}.`,
	}));
	const textsFor = (name, part = planned) => part.filter(({to}) => to === name).map(({text}) => text);
	const sendAll = part =>
		Promise.all(
			names.map(async name => {
				for (const text of textsFor(name, part)) await app.json('send', name, text);
			}),
		);

	const half = Math.floor(planned.length / 2);
	await sendAll(planned.slice(0, half));
	const idle = await app.session('idle');
	expect((await app.messages()).filter(({to, state}) => to !== idle.id && state !== 'queued')).toEqual([]);
	finish({text: 'Finished.'});
	await terminal.press('Escape');
	await sendAll(planned.slice(half));
	await eventually(async () => (await app.messages()).every(({state}) => state === 'delivered'), undefined, 200_000);
	for (const name of names)
		expect(arrivals(await app.model.received(`] ${textsFor(name).at(-1)}`))).toEqual(textsFor(name));
	expect([(await app.messages()).length, existsSync(join(app.project, 'made'))]).toEqual([planned.length, false]);
});
