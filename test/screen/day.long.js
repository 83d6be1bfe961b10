import {test} from 'vitest';
import {startApp} from '../support/app.js';
import {workTheDay} from '../support/day-story.js';

test.each([
	['tmux', 200, 50],
	['background', 80, 24],
	['background', 200, 50],
])('a working day on %s at %i×%i', async (host, columns, rows) => {
	await workTheDay(await startApp({host}), host, {columns, rows});
});
