import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {filesUnder, storeOf} from '../support/files.js';
import {arrivals} from '../support/script.js';

/** A user's own `Stop` hook: it holds the turn until a file appears. */
const slowHook = 'setInterval(() => fs.existsSync(process.argv[1]) && process.exit(), 20)';

/** A session that is still in its turn while it passes for idle, since the census fails. Claude holds the message. */
async function sendIntoStall() {
	const app = await startApp();
	const gate = join(app.root, 'gate');
	const hooks = {Stop: [{hooks: [{type: 'command', command: process.execPath, args: ['-e', slowHook, gate]}]}]};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({hooks}));
	app.env.FORKLINE_CLAUDE = app.write(
		join(app.root, 'bin/blind'),
		'#!/bin/sh\n[ "$1" != agents ] && exec claude "$@"\n',
		{mode: 0o755},
	);
	await app.start('checkout');
	const transcripts = () => filesUnder(join(app.env.HOME, '.claude/projects')).map(app.read).join();
	const {message} = await app.json('send', 'checkout', 'first');
	await eventually(() => transcripts().includes(message.id));
	return {app, message, transcripts, endStall: () => app.write(gate, '')};
}

test('a message that Claude holds through a long stall is not sent again', async () => {
	const {app, message, transcripts, endStall} = await sendIntoStall();
	await app.json('send', 'checkout', 'second');
	// The next courier has run out of patience, and has woken Claude with something.
	await eventually(() => transcripts().match(/"enqueue"/g).length > 1);
	endStall();
	expect(arrivals(await app.model.received('] second'))).toEqual(['first', 'second']);
	await eventually(async () => (await app.messages()).find(({id}) => id === message.id).state === 'delivered');
});

test('a message that was given up on, and arrives after all, is called delivered', async () => {
	const {app, message, endStall} = await sendIntoStall();
	const givenUp = {v: 1, at: Date.now(), type: 'message.failed', message: message.id, reason: 'no receipt'};
	appendFileSync(join(storeOf(app), 'messages.jsonl'), `${JSON.stringify(givenUp)}\n`);
	expect(await app.messages()).toMatchObject([{state: 'failed'}]);
	endStall();
	await app.model.received('] first');
	// Only the answer undoes a failure, and a worker finds that in the transcript.
	await eventually(
		async () => expect(await app.messages()).toMatchObject([{state: 'delivered', reason: null}]) ?? true,
	);
});
