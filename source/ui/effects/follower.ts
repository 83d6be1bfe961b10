import type {ProjectApi} from '../../api/project-api.js';
import type {ScreenState, StatePatch} from '../state/state.js';

export type Screen = {
	getState: () => ScreenState;
	update: (patch: StatePatch) => void;
	/** The project of the selected row. */
	findApi: (state: ScreenState) => ProjectApi;
};

/** Fetches something slow for the screen. What it returns is called after each frame, and must be quick. */
export type Follower = (screen: Screen) => () => void;
