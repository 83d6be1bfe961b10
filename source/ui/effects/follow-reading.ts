import type {Follower} from './follower.js';

export const followReading: Follower = () => () => undefined;
