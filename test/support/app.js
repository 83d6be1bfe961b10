import {onTestFinished} from 'vitest';
import {makeWorld} from './world.js';

export const hosts = ['tmux', 'background'];

/** A world that lasts as long as the current test. */
export async function startApp(options) {
	const world = await makeWorld(options);
	onTestFinished(() => world.close());
	return world;
}
