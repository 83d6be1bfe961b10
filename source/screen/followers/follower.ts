import type {ProjectApi} from '../project/api.js';
import type {ScreenState, StatePatch} from '../state/state.js';

export type Screen = {
	getState: () => ScreenState;
	update: (patch: StatePatch) => void;
	/** The project of the selected row. */
	findApi: (state: ScreenState) => ProjectApi;
};

/** Fetches something slow for the screen. What it returns is called after each frame, and must be quick. */
export type Follower = (screen: Screen) => () => void;

/** Some loading for the screen. Once it is not wanted, its `update` does nothing. */
export type LoadTask = Screen & {
	signal: AbortSignal;
	isWanted: () => boolean;
	/** Waiting for a frame costs nothing while the screen is idle. */
	nextFrame: () => Promise<void>;
};
