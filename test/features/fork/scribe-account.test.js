import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {doTheMainJob} from '../../support/main-job.js';
import {forkForScribe, madeUpKey} from '../../support/scribe.js';
import {firstLineMark} from '../../support/script.js';
import {login} from '../../support/world.js';

const answerKey = (app, answer) =>
	app.remember({customApiKeyResponses: {approved: [], rejected: [], [answer]: [madeUpKey.slice(-20)]}});

test('on a subscription, the main job never sends a key that the user declined', async () => {
	const app = await startApp({host: 'tmux', subscription: true});
	app.env.ANTHROPIC_API_KEY = madeUpKey;
	answerKey(app, 'rejected');
	await doTheMainJob(app, ['C-b', 'd']);
	expect(new Set(app.model.requests.flatMap(({credentials}) => credentials))).toEqual(new Set([login.accessToken]));
});

test('scribe and receiver keep the effort, from the moment that it is set', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('checkout');
	const terminal = await app.attach('checkout');
	await terminal.say('/effort max');
	await terminal.sees('Set effort level to max');
	expect(await forkForScribe(app, 'checkout')).toMatchObject({effort: 'max'});
	await app.json('fork', 'checkout', '--wait');
	expect(await app.model.received(firstLineMark)).toMatchObject({effort: 'max'});
});
