import {test} from 'vitest';
import {startApp} from '../support/app.js';
import {workTheDay} from '../support/day-story.js';

// day.long.js has the other host and the other size.
test('a working day on tmux at 80×24', async () => {
	await workTheDay(await startApp({host: 'tmux'}), 'tmux', {columns: 80, rows: 24});
});
