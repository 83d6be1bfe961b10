import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {scribeMark} from '../../support/script.js';

test('the prompt asks for the eight headings; an ended source can be forked, twice at once', async () => {
	const app = await startApp();
	await app.start('checkout');
	await app.json('stop', 'checkout');
	const [one, two] = await Promise.all([1, 2].map(() => app.json('fork', 'checkout', '--goal', 'same goal', '--wait')));
	expect(one.handoff.path).not.toBe(two.handoff.path);
	for (const {handoff, session} of [one, two]) {
		expect(handoff.receivers).toEqual([session.id]);
		expect((await app.model.received(request => request.session === session.claudeSessionId)).last).toContain(
			handoff.path,
		);
	}
	expect((await app.model.received(scribeMark)).last.match(/^## [A-Z &]+$/gm).map(line => line.slice(3))).toEqual([
		'OBJECTIVE',
		'KEY DECISIONS',
		'CURRENT STATE',
		'REFERENCES',
		'CONSTRAINTS & PRINCIPLES',
		'OPEN THREADS',
		'IMMEDIATE NEXT STEP',
		'VERIFICATION',
	]);
});

test('--edit changes the document before the receiver reads it', async () => {
	const app = await startApp();
	await app.start('checkout');
	const editor = app.write(join(app.root, 'editor'), '#!/bin/sh\necho "$1" >> "$2"\n', {mode: 0o755});
	await app.json('fork', 'checkout', '--edit', '--wait', {env: {EDITOR: `${editor} "An added line."`}});
	expect((await app.model.received(request => request.result)).result).toMatch(/floats drifted[\s\S]*An added line\./);
});
