import type {ProjectApi} from '../../api/project-api.js';
import {newId} from '../../system/ids.js';
import type {Screen} from './follower.js';

/** Some loading for the screen. Once it is not wanted, its `update` does nothing. */
export type Task = Screen & {
	signal: AbortSignal;
	isWanted: () => boolean;
	/** Waiting for a frame costs nothing while the screen is idle. */
	nextFrame: () => Promise<void>;
};

/** Gives `use` the name of a stream, which is closed when `use` ends or the task is cancelled. */
export async function withStream(task: Task, api: ProjectApi, use: (stream: string) => Promise<void>): Promise<void> {
	const stream = newId();
	const close = () => api.call('closeStream', {stream}).catch(() => null);
	task.signal.addEventListener('abort', close);
	await use(stream).finally(close);
}
