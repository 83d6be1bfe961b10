import {test} from 'vitest';
import {workFromTheScreen} from '../../demo/day.js';
import {startApp} from '../../support/app.js';
import {startForge} from '../../support/forge.js';

test('start, answer, queue, review, open a pull request, land, and find it all again, with no attach', async () => {
	const app = await startApp({host: 'tmux'});
	await workFromTheScreen(app, await startForge(app), async () => undefined);
});
