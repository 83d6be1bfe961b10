import * as z from 'zod/mini';

const pullRequestSchema = z.object({
	number: z.int(),
	state: z.string(),
	url: z.string(),
	checks: z.enum(['none', 'pending', 'passed', 'failed']),
	failing: z.array(z.string()),
});

export const issueSchema = z.object({number: z.int(), state: z.string(), url: z.string()});

/** What the forge said, or why it could not be asked. */
export const forgeSchema = z.object({
	pr: z.optional(pullRequestSchema),
	issue: z.optional(issueSchema),
	unavailable: z.optional(z.string()),
});

export type PullRequest = z.infer<typeof pullRequestSchema>;
export type Forge = z.infer<typeof forgeSchema>;

export function pullRequestWords({number, state, checks, failing}: PullRequest): string {
	const outcome = checks === 'none' ? 'no checks' : `checks ${checks}`;
	const names = failing.length > 0 ? `: ${failing.join(', ')}` : '';
	return `#${number}, ${state.toLowerCase()}, ${outcome}${names}`;
}
