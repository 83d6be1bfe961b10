// Judges a pull request's checks as `gh pr checks` does.
import * as z from 'zod/mini';
import type {PullRequest} from './pull-request.js';

const text = z.optional(z.nullable(z.string()));

export const checkSchema = z.object({
	name: text,
	workflowName: text,
	context: text,
	status: text,
	conclusion: text,
	state: text,
	startedAt: text,
	detailsUrl: text,
});

export type Check = z.infer<typeof checkSchema>;
export type JudgedCheck = {name: string; outcome: 'failed' | 'pending' | 'passed'};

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
export function judgeListedChecks(checks: Check[]): JudgedCheck[] | undefined {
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
export function parsePrintedChecks(output: string): JudgedCheck[] {
	const rows = output.split('\n').filter(line => line.includes('\t'));
	return rows.map(row => {
		const [name = '', word] = row.split('\t');
		return {name, outcome: printedOutcomes.get(word) ?? 'pending'};
	});
}

const worstFirst = ['failed', 'pending', 'passed'] as const;

export function summariseChecks(checks: JudgedCheck[]): Pick<PullRequest, 'checks' | 'failing'> {
	return {
		failing: checks.filter(({outcome}) => outcome === 'failed').map(({name}) => name),
		checks: worstFirst.find(worst => checks.some(({outcome}) => outcome === worst)) ?? 'none',
	};
}
