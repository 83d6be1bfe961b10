import {test} from 'vitest';
import {startApp} from '../support/app.js';
import {workTheDay} from '../support/day-story.js';

// day.long.js has each host at the other size.
test.each([
	['tmux', {columns: 80, rows: 24}],
	['background', {columns: 200, rows: 50}],
])('a working day on %s at %o', {timeout: 300_000}, async (host, size) => {
	await workTheDay(await startApp({host}), host, size);
});
