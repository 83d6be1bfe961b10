import * as z from 'zod/mini';
import {findExecutable} from '../system/executable.js';
import {parseJson} from '../system/files.js';
import {fail, type Result, succeed} from '../system/result.js';
import {type RunFailure, run} from '../system/run.js';
import {environmentWithoutGit} from './git.js';
import {type Forge, issueSchema, type PullRequest} from './pull-request.js';

const timeout = 4000;

const checkSchema = z.object({
	name: z.optional(z.string()),
	context: z.optional(z.string()),
	status: z.optional(z.string()),
	conclusion: z.optional(z.string()),
	state: z.optional(z.string()),
});

const listedSchema = z.object({
	number: z.int(),
	state: z.string(),
	url: z.string(),
	isCrossRepository: z.boolean(),
	statusCheckRollup: z.nullable(z.array(checkSchema)),
});

type Check = z.infer<typeof checkSchema>;
type Listed = z.infer<typeof listedSchema>;

/** Only commands that read are ever run. */
type ReadingCommand = ['pr' | 'issue', 'list' | 'view', ...string[]];

const plainOutput = {
	GH_PROMPT_DISABLED: '1',
	GH_NO_UPDATE_NOTIFIER: '1',
	NO_COLOR: '1',
	CLICOLOR_FORCE: '0',
	GH_FORCE_TTY: undefined,
};

const signedOutExitCode = 4;

/** gh's own words are not kept: they may hold a URL with credentials. */
function describeFailure({kind, exitCode, stderr}: RunFailure): string {
	if (kind === 'timed-out') return `gh gave no answer within ${timeout / 1000} s`;
	if (/remote/i.test(stderr)) return 'the repository has no remote that gh knows';
	if (exitCode === signedOutExitCode || /auth login|401/.test(stderr)) return 'gh is signed out';
	return 'gh failed';
}

async function askGh<Value>(cwd: string, args: ReadingCommand, schema: z.ZodMiniType<Value>): Promise<Result<Value>> {
	const program = findExecutable('gh');
	if (!program) return fail('gh is not installed');
	const env = {...environmentWithoutGit(), ...plainOutput};
	const result = await run(program, args, {action: `${args[0]} ${args[1]}`, cwd, env, timeout});
	if (!result.ok) return fail(describeFailure(result));
	const value = parseJson(result.value, schema);
	return value === undefined ? fail('gh failed') : succeed(value);
}

/** A commit status has a `state`. A check run has a `status`, and a `conclusion` once it is complete. */
function judgeCheck({state, status, conclusion}: Check): PullRequest['checks'] {
	const result = state ?? (status === 'COMPLETED' ? conclusion : 'PENDING');
	if (result === 'PENDING' || result === 'EXPECTED') return 'pending';
	if (result === 'SUCCESS' || result === 'NEUTRAL' || result === 'SKIPPED') return 'passed';
	return 'failed';
}

const worstFirst = ['failed', 'pending', 'passed'] as const;

function summarise({number, state, url, statusCheckRollup}: Listed): PullRequest {
	const all = statusCheckRollup ?? [];
	const failed = all.filter(check => judgeCheck(check) === 'failed');
	const failing = failed.map(check => check.name ?? check.context ?? 'a check');
	const outcomes = all.map(judgeCheck);
	const checks = worstFirst.find(outcome => outcomes.includes(outcome)) ?? 'none';
	return {number, state, url, failing, checks};
}

/** A stranger's fork may have a branch of the same name, so this repository's own come first. */
function choosePullRequest(listed: Listed[]): Listed | undefined {
	const own = listed.filter(pull => !pull.isCrossRepository);
	const candidates = own.length > 0 ? own : listed;
	return candidates.find(pull => pull.state === 'OPEN') ?? candidates[0];
}

async function findPullRequest(cwd: string, branch: string | undefined): Promise<Forge> {
	if (branch === undefined) return {};
	const fields = Object.keys(listedSchema.shape).join(',');
	const args: ReadingCommand = ['pr', 'list', `--head=${branch}`, '--state=all', `--json=${fields}`];
	const listed = await askGh(cwd, args, z.array(listedSchema));
	if (!listed.ok) return {unavailable: listed.reason};
	const chosen = choosePullRequest(listed.value);
	return {pr: chosen && summarise(chosen)};
}

/** Only a ticket that is a number can be an issue on GitHub. */
async function findIssue(cwd: string, ticket: string | undefined): Promise<Forge> {
	if (!ticket || !/^\d+$/.test(ticket)) return {};
	const issue = await askGh(cwd, ['issue', 'view', ticket, '--json=number,state,url'], issueSchema);
	return issue.ok ? {issue: issue.value} : {unavailable: `${issue.reason} on the issue`};
}

/** A branch's pull request, the open one first, and a ticket's issue. It never throws, and never takes long. */
export async function askForge(cwd: string, branch: string | undefined, ticket?: string): Promise<Forge> {
	const [ofBranch, ofTicket] = await Promise.all([findPullRequest(cwd, branch), findIssue(cwd, ticket)]);
	return {pr: ofBranch.pr, issue: ofTicket.issue, unavailable: ofBranch.unavailable ?? ofTicket.unavailable};
}
