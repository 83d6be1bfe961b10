import type {Output} from '../../api/operations.js';

/** What is known of the selected session's worktree, and what the forge said of its branch, and when. */
export type PullRequestPreview = Output<'describeWorktree'> & {
	session: string;
	forge?: {answer: Output<'readPullRequest'>; at: number};
};
