import * as z from 'zod/mini';
import {findDefaultBranch} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {gitLines} from '../../git/git.js';
import {askForge} from '../../git/github.js';
import type {PullRequest} from '../../git/pull-request.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {findExecutable} from '../../system/executable.js';
import {folderField} from './list.js';

/** `unknown` says why gh could not tell: of the pull request, or if there is one, of its checks. */
export type BranchPullRequest = {pr: PullRequest | null; unknown: string | null};

/** A gh that is signed out says so of any repository, so then only a remote's address shows whether it is on GitHub. */
function mayBeOnGitHub(remotes: string[]): boolean {
	const hosts = ['github', process.env.GH_HOST || 'github'];
	return remotes.some(remote => hosts.some(host => remote.toLowerCase().includes(host.toLowerCase())));
}

/** The pull request of a folder's branch. Nothing where none can be expected: with no gh, off GitHub, or on the default branch. */
export async function readPullRequest(cwd: string): Promise<BranchPullRequest | undefined> {
	const branch = readBranch(cwd);
	if (!branch || !findExecutable('gh')) return undefined;
	const remotes = await gitLines(cwd, ['remote', '--verbose']);
	if (remotes.length === 0 || branch === (await findDefaultBranch(cwd))) return undefined;
	const {pr = null, unavailable = null} = await askForge(cwd, branch);
	if (unavailable && !pr && !mayBeOnGitHub(remotes)) return undefined;
	return {pr, unknown: unavailable};
}

export const showPullRequest = operation({
	name: 'readPullRequest',
	summary: "ask gh for the pull request of a folder's branch",
	input: z.object({path: folderField()}),
	output() {
		const pullRequest = z.object({
			number: safe.amount,
			state: safe.line,
			url: z.pipe(z.string().check(z.regex(/^https?:\/\//)), safe.line),
			checks: z.enum(['none', 'pending', 'passed', 'failed']),
			failing: safe.list(safe.line),
		});
		return z.nullable(z.object({pr: safe.orNull(pullRequest), unknown: safe.orNull(safe.line)}));
	},
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	run: async (_, {path}) => (await readPullRequest(path)) ?? null,
});
