import * as z from 'zod/mini';

export const commitSchema = z.string().check(z.regex(/^[0-9a-f]{7,64}$/));

const dirtyFileSchema = z.looseObject({
	path: z.string(),
	status: z.string(),
	fingerprint: z.string(),
	/** What the fingerprint misses: a file's mode, or all that is in a submodule or a nested repository. */
	detail: z.optional(z.string()),
	/** Why git could not be asked about a submodule or a nested repository. */
	gitFailure: z.optional(z.string()),
});

const operationSchema = z.looseObject({
	kind: z.string(),
	branch: z.optional(z.string()),
	start: z.optional(commitSchema),
	onto: z.optional(commitSchema),
});

/** What a sidecar records of git's state. */
export const repositorySchema = z.looseObject({
	root: z.string(),
	worktree: z.string(),
	branch: z.nullable(z.string()),
	head: z.nullable(commitSchema),
	upstream: z.nullable(z.string()),
	rootCommits: z.array(commitSchema),
	recentCommits: z.array(z.string()),
	dirty: z.array(dirtyFileSchema),
	/** The rebase, merge or the like that was in progress. Null if there was none; absent if it was not recorded. */
	operation: z.optional(z.nullable(operationSchema)),
	conflicted: z.optional(z.array(z.string())),
	/** Digests by which the repository is known after its history has been rewritten. */
	identity: z.optional(z.looseObject({gitFolder: z.optional(z.string()), origin: z.optional(z.string())})),
	/** The session's folder, if it had been deleted. A null `branch` or `head` then means that none is known. */
	lostFolder: z.optional(z.string()),
	/** The branch that the folder had been switched to since the conversation, whose own `branch` and `head` these are. */
	switchedTo: z.optional(z.nullable(z.string())),
});

export type RecordedRepository = z.infer<typeof repositorySchema>;
