/** What the forge says of the selected session's branch. */
export type PullRequestPreview = {session: string};
