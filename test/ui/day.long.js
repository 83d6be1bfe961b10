import {test} from 'vitest';
import {startApp} from '../support/app.js';
import {workTheDay} from '../support/day-story.js';

test.each([
	['background', {columns: 80, rows: 24}],
	['tmux', {columns: 200, rows: 50}],
])('a working day on %s at %o', {timeout: 300_000}, async (host, size) => {
	await workTheDay(await startApp({host}), host, size);
});
