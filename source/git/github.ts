// Asks gh for pull requests and issues, and judges checks as `gh pr checks` does. A failure is told in Forkline's own words.
import * as z from 'zod/mini';
import {findExecutable} from '../system/executable.js';
import {parseJson} from '../system/files.js';
import {fail, type Result, type RunFailure, type RunResult, run, succeed} from '../system/run.js';
import {gitEnvironment} from './git.js';
import {type Forge, issueSchema, type PullRequest} from './pull-request.js';
import {describeIfTooOld} from './versions.js';

const timeout = 4000;

/** Of these, only `pr create` writes. */
type GhCommand =
	['pr' | 'issue', 'list' | 'view' | 'checks' | 'create', ...string[]] | ['api' | '--version', ...string[]];

const plainOutput = {
	GH_PROMPT_DISABLED: '1',
	GH_NO_UPDATE_NOTIFIER: '1',
	NO_COLOR: '1',
	CLICOLOR_FORCE: '0',
	GH_FORCE_TTY: undefined,
};

const signedOutExitCode = 4;

export async function runGh(cwd: string, args: GhCommand, limit = timeout): Promise<RunResult> {
	const program = findExecutable('gh');
	if (!program) return {ok: false, kind: 'not-started', reason: 'gh is not installed', stdout: '', stderr: ''};
	const env = {...gitEnvironment(), ...plainOutput};
	return run(program, args, {action: args.slice(0, args[0] === 'api' ? 1 : 2).join(' '), cwd, env, timeout: limit});
}

/** It costs a process, so it is asked only after a sign of an old gh. */
async function describeGhIfTooOld(): Promise<string | undefined> {
	const result = await runGh('/', ['--version']);
	return result.ok ? describeIfTooOld('gh', result.value) : undefined;
}

/** gh's own words are not kept: they may hold a URL with credentials. */
export async function describeGhFailure(
	{kind, exitCode, stderr, reason}: RunFailure,
	otherwise = 'gh failed',
	limit = timeout,
) {
	if (kind === 'not-started') return findExecutable('gh') ? `${otherwise}: ${reason}` : reason;
	if (kind === 'timed-out') return `gh gave no answer within ${limit / 1000} s`;
	if (/unknown (flag|command|JSON field)/i.test(stderr)) return (await describeGhIfTooOld()) ?? otherwise;
	if (/git remotes/i.test(stderr)) return 'the repository has no remote that gh knows';
	if (exitCode === signedOutExitCode || /auth login|HTTP 401|401 Unauthorized/.test(stderr)) return 'gh is signed out';
	return otherwise;
}

/** `otherwise` is the reason for a failure that has no known cause. */
export async function askGh<Value>(
	cwd: string,
	args: GhCommand,
	schema: z.ZodMiniType<Value>,
	otherwise = 'gh failed',
	limit = timeout,
): Promise<Result<Value>> {
	const result = await runGh(cwd, args, limit);
	if (!result.ok) return fail(await describeGhFailure(result, otherwise, limit));
	const value = parseJson(result.value, schema);
	return value === undefined ? fail(otherwise) : succeed(value);
}

const optionalText = z.optional(z.nullable(z.string()));

const checkSchema = z.object({
	name: optionalText,
	workflowName: optionalText,
	context: optionalText,
	status: optionalText,
	conclusion: optionalText,
	state: optionalText,
	startedAt: optionalText,
	detailsUrl: optionalText,
});

type Check = z.infer<typeof checkSchema>;
type JudgedCheck = {name: string; outcome: 'failed' | 'pending' | 'passed'};

/** `gh pr list` fetches this many checks of a pull request, and does not say whether there are more. */
const mostListed = 100;

const passing = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];
const failing = ['ERROR', 'FAILURE', 'CANCELLED', 'TIMED_OUT', 'ACTION_REQUIRED'];

/** A commit status has a `state`. A check run has a `status`, and a `conclusion` once it is complete. */
function judgeCheck(check: Check): JudgedCheck {
	const name = check.name || check.context || 'a check';
	const result = check.state || (check.status === 'COMPLETED' && check.conclusion) || 'PENDING';
	if (passing.includes(result)) return {name, outcome: 'passed'};
	return {name, outcome: failing.includes(result) ? 'failed' : 'pending'};
}

const identify = ({context, name, workflowName}: Check) => JSON.stringify(context || [name, workflowName]);
const startTime = ({startedAt}: Check) => Math.max(0, Date.parse(startedAt ?? '') || 0);
const workflowRun = ({detailsUrl}: Check) => /\/actions\/runs\/(\d+)/.exec(detailsUrl ?? '')?.[1];

/** The latest run of each check. Nothing if the list is too little to judge by, and `gh pr checks` must be asked. */
function judgeListedChecks(checks: Check[]): JudgedCheck[] | undefined {
	if (checks.length >= mostListed) return undefined;
	const latest = new Map<string, Check>();
	for (const check of checks) {
		const other = latest.get(identify(check));
		// Two runs of one workflow may be for different events, which the list does not show, and then both count.
		if (other && workflowRun(other) !== workflowRun(check)) return undefined;
		if (!other || startTime(check) > startTime(other)) latest.set(identify(check), check);
	}
	return [...latest.values()].map(judgeCheck);
}

const printedOutcomes = new Map<string | undefined, JudgedCheck['outcome']>([
	['pass', 'passed'],
	['skipping', 'passed'],
	['fail', 'failed'],
	['pending', 'pending'],
]);

/** Into a pipe, `gh pr checks` prints a line for each check: its name, a tab, and its outcome. */
function parsePrintedChecks(output: string): JudgedCheck[] {
	const rows = output.split('\n').filter(line => line.includes('\t'));
	return rows.map(row => {
		const [name = '', word] = row.split('\t');
		return {name, outcome: printedOutcomes.get(word) ?? 'pending'};
	});
}

const worstFirst = ['failed', 'pending', 'passed'] as const;

function summariseChecks(checks: JudgedCheck[]): Pick<PullRequest, 'checks' | 'failing'> {
	return {
		failing: checks.filter(({outcome}) => outcome === 'failed').map(({name}) => name),
		checks: worstFirst.find(worst => checks.some(({outcome}) => outcome === worst)) ?? 'none',
	};
}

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

/** Whether a pull request was merged with exactly this commit at its head. In doubt, it was not. */
export async function wasMergedOnForge(cwd: string, branch: string, tip: string): Promise<boolean> {
	const flags = [`--head=${branch}`, '--state=merged', '--json=state,headRefOid'];
	const listed = await askGh(
		cwd,
		['pr', 'list', ...flags],
		z.array(z.object({state: z.string(), headRefOid: z.string()})),
	);
	return listed.ok && listed.value.some(({state, headRefOid}) => state === 'MERGED' && headRefOid === tip);
}
