import * as z from 'zod/mini';

export const commitSchema = z.string().check(z.regex(/^[0-9a-f]{7,64}$/));

/** What a sidecar records of git's state. */
export const repositorySchema = z.looseObject({
	root: z.string(),
	worktree: z.string(),
	branch: z.nullable(z.string()),
	head: z.nullable(commitSchema),
	upstream: z.nullable(z.string()),
	rootCommits: z.array(commitSchema),
	recentCommits: z.array(z.string()),
	dirty: z.array(z.looseObject({path: z.string(), status: z.string(), fingerprint: z.string()})),
});
