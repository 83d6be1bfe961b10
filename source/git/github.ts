import * as z from 'zod/mini';
import {fail, type Result, succeed} from '../system/result.js';
import {askGh, describeGhFailure, describeGhIfTooOld, runGh} from './gh.js';
import {checkSchema, type JudgedCheck, judgeListedChecks, parsePrintedChecks, summariseChecks} from './pull-checks.js';
import {type Forge, issueSchema} from './pull-request.js';

const listedSchema = z.object({
	number: z.int(),
	state: z.string(),
	url: z.string(),
	isCrossRepository: z.boolean(),
	statusCheckRollup: z.nullable(z.array(checkSchema)),
});

type Listed = z.infer<typeof listedSchema>;

async function readChecks(cwd: string, {number, statusCheckRollup}: Listed): Promise<Result<JudgedCheck[]>> {
	const listed = statusCheckRollup ?? [];
	const lacksWorkflows = listed.some(check => check.name && check.workflowName === undefined);
	const tooOld = lacksWorkflows && (await describeGhIfTooOld());
	if (tooOld) return fail(tooOld);
	const judged = judgeListedChecks(listed);
	if (judged) return succeed(judged);

	// This command also exits with an error code when a check has failed or is pending.
	const result = await runGh(cwd, ['pr', 'checks', String(number)]);
	const printed = parsePrintedChecks(result.ok ? result.value : result.stdout);
	const isWhole = result.ok || result.kind === 'failed';
	if (isWhole && printed.length > 0) return succeed(printed);
	const unread = `gh could not read the checks of #${number}`;
	return fail(result.ok ? unread : await describeGhFailure(result, unread));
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
	const flags = [`--head=${branch}`, '--state=all', `--json=${fields}`];
	const listed = await askGh(cwd, ['pr', 'list', ...flags], z.array(listedSchema));
	if (!listed.ok) return {unavailable: listed.reason};
	const chosen = choosePullRequest(listed.value);
	if (!chosen) return {};
	const {number, state, url} = chosen;
	const checks = await readChecks(cwd, chosen);
	// Checks that could not be read are still to be waited for.
	if (!checks.ok) return {pr: {number, state, url, failing: [], checks: 'pending'}, unavailable: checks.reason};
	return {pr: {number, state, url, ...summariseChecks(checks.value)}};
}

/** Only a ticket that is a number can be an issue on GitHub. */
async function findIssue(cwd: string, ticket: string | undefined): Promise<Forge> {
	if (!ticket || !/^\d+$/.test(ticket)) return {};
	const unread = `gh could not read issue #${ticket}`;
	const issue = await askGh(cwd, ['issue', 'view', ticket, '--json=number,state,url'], issueSchema, unread);
	return issue.ok ? {issue: issue.value} : {unavailable: issue.reason};
}

/** A branch's pull request, the open one first, and a ticket's issue. It never throws, and never takes long. */
export async function askForge(cwd: string, branch: string | undefined, ticket?: string): Promise<Forge> {
	const [ofBranch, ofTicket] = await Promise.all([findPullRequest(cwd, branch), findIssue(cwd, ticket)]);
	return {pr: ofBranch.pr, issue: ofTicket.issue, unavailable: ofBranch.unavailable ?? ofTicket.unavailable};
}
