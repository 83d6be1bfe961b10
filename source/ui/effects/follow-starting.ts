import type {Follower} from './follower.js';

export const followStarting: Follower = () => () => undefined;
