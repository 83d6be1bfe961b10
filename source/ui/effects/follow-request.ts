import type {Follower} from './follower.js';

export const followRequest: Follower = () => () => undefined;
