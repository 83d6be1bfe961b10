import {expect, test} from 'vitest';
import {decideActivity} from '../../../source/model/sessions/status.js';

const run = {id: 'run', startedAt: 1000, bound: true};

test.each([
	['the listing corrects an older hook', {status: 'working', at: 10}, {status: 'idle', at: 20}, 'idle'],
	['a hook corrects an older listing', {status: 'working', at: 20}, {status: 'idle', at: 10}, 'working'],
	[
		'a hook from before the clock was set back does not stick',
		{status: 'working', at: 9e9},
		{status: 'idle', at: 10},
		'idle',
	],
	[
		'being signed out outlasts the listing',
		{status: 'idle', signedOut: true, at: 10},
		{status: 'idle', at: 20},
		'waiting',
	],
])('%s', (_, live, seen, status) => {
	expect(decideActivity(run, live, seen, 5000).status).toBe(status);
});

test('a run with no hook yet is starting, and after three seconds needs the user', () => {
	const at = now => decideActivity({...run, bound: false}, undefined, undefined, now).status;
	expect([at(3999), at(4000)]).toEqual(['starting', 'waiting']);
});
