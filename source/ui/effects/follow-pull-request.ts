import type {Follower} from './follower.js';

export const followPullRequest: Follower = () => () => undefined;
