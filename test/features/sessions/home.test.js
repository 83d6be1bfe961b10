import {randomUUID} from 'node:crypto';
import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {sampleDocument} from '../../support/script.js';
import {transcript} from '../../support/transcripts.js';

/** A past conversation in a folder that Forkline has never been run in. */
function addPast(app, cwd, prompts, title) {
	const where = {cwd, gitBranch: 'feature/tax'};
	const said = transcript();
	for (const prompt of prompts) said.prompt(prompt, where);
	said.record('assistant', {
		...where,
		message: {id: 'msg_1', content: [], usage: {input_tokens: 42_000, output_tokens: 0}},
	});
	if (title) said.raw(JSON.stringify({type: 'ai-title', aiTitle: title}));
	app.write(
		join(app.env.HOME, '.claude/projects', cwd.replace(/[^a-z\d]/gi, '-'), `${randomUUID()}.jsonl`),
		said.text(),
	);
}

test('the home folder opens on all projects, those that were never opened too, and offers setup once', async () => {
	const app = await startApp({host: 'tmux'});
	const api = join(app.env.HOME, 'api');
	app.write(join(api, 'main.go'), 'package main\n');
	addPast(app, api, ['Implement the following plan:\n\n# Plan: Round the tax\n\nUse half-even.']);
	addPast(app, api, ["Yep, let's do it", 'Cache the price list']);
	addPast(app, api, ['Look at this'], 'Flaky checkout test');
	await app.json('handoff', 'write', '--task=refunds', sampleDocument);

	const screen = await app.screen({cwd: app.env.HOME});
	await screen.sees('Projects', /shop +1 handoff ready/, /refunds +note ready/, /api +3 sessions/, 'Press I');
	await screen.type('/half-even');
	await screen.sees(/round-the-tax.*Use half-even/s);
	const {sessions} = await app.json('list', '--all', {cwd: api});
	expect(sessions.map(({name}) => name).sort()).toEqual([
		'cache-the-price-list',
		'flaky-checkout-test',
		'round-the-tax',
	]);
	expect(sessions[0]).toMatchObject({branch: 'feature/tax', context: {tokens: 42_000}});
	expect(readdirSync(api)).toEqual(['main.go']);

	const again = await app.screen({cwd: app.env.HOME});
	expect(await again.sees(/api +3 sessions/)).not.toContain('Press I');
	await again.type('Iy');
	await again.sees(/nstalled/);
});

test('a search of all projects reaches one that was never opened', async () => {
	const app = await startApp();
	const api = join(app.env.HOME, 'api');
	app.write(join(api, 'main.go'), 'package main\n');
	addPast(app, api, ['Cache the price list']);
	expect((await app.json('search', '--all-projects', 'price list')).matches).toHaveLength(1);
});
