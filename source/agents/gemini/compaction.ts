import {launchEnvironment} from '../../system/environment.js';
import type {Measured} from '../agent.js';
import {readLayers} from './settings.js';

/** Gemini sets no limit. */
export const partSize = 28_000;

export const isUnreported = true;

/** Gemini takes this for the window of each of its own models. */
const window = 1_048_576;

export function findPoint({session, model}: Measured): number | undefined {
	const shares = readLayers(session.cwd, launchEnvironment()).map(({values}) => values.model?.compressionThreshold);
	return model?.startsWith('gemini') ? Math.floor(window * (shares.find(Boolean) ?? 0.5)) : undefined;
}
