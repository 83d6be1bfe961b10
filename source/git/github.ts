import {execa} from 'execa';
import * as z from 'zod/mini';
import {findExecutable} from '../system/executable.js';
import {parseJson} from '../system/files.js';
import {type Forge, issueSchema, type PullRequest} from './pull-request.js';

const patience = 4000;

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

/** Only commands that read are ever run. */
async function gh<T>(
	cwd: string,
	args: ['pr' | 'issue', 'list' | 'view', ...string[]],
	schema: z.ZodMiniType<T>,
): Promise<{value?: T; unavailable?: string}> {
	const program = findExecutable('gh');
	if (!program) return {unavailable: 'gh is not installed'};
	const env = {
		GH_PROMPT_DISABLED: '1',
		GH_NO_UPDATE_NOTIFIER: '1',
		NO_COLOR: '1',
		CLICOLOR_FORCE: '0',
		GH_FORCE_TTY: undefined,
	};
	const {stdout, stderr, timedOut, exitCode} = await execa(program, args, {
		cwd,
		env,
		stdin: 'ignore',
		reject: false,
		timeout: patience,
		killSignal: 'SIGKILL',
	});
	const value = parseJson(stdout, schema);
	if (value !== undefined) return {value};
	if (timedOut) return {unavailable: `gh gave no answer within ${patience / 1000} s`};
	// Its own words are not kept: they may hold a URL with credentials.
	return {
		unavailable: /remote/i.test(stderr)
			? 'the repository has no remote that gh knows'
			: exitCode === 4 || /auth login|401/.test(stderr)
				? 'gh is signed out'
				: 'gh failed',
	};
}

function summarise({number, state, url, statusCheckRollup}: z.infer<typeof listedSchema>): PullRequest {
	const results = (statusCheckRollup ?? []).map(check => ({
		name: check.name ?? check.context ?? 'a check',
		result: check.state ?? (check.status === 'COMPLETED' ? check.conclusion : 'PENDING'),
	}));
	const waiting = results.filter(({result}) => result === 'PENDING' || result === 'EXPECTED');
	const failing = results
		.filter(each => !waiting.includes(each) && !['SUCCESS', 'NEUTRAL', 'SKIPPED'].includes(each.result ?? ''))
		.map(({name}) => name);
	return {
		number,
		state,
		url,
		failing,
		checks: failing.length > 0 ? 'failed' : waiting.length > 0 ? 'pending' : results.length > 0 ? 'passed' : 'none',
	};
}

/** A branch's pull request, the open one first, and an issue. It never throws, and never takes long. */
export async function askForge(cwd: string, branch: string | undefined, issue?: string): Promise<Forge> {
	const [pulls, ticket] = await Promise.all([
		branch === undefined
			? undefined
			: gh(
					cwd,
					['pr', 'list', `--head=${branch}`, '--state=all', `--json=${Object.keys(listedSchema.shape)}`],
					z.array(listedSchema),
				),
		issue && /^\d+$/.test(issue)
			? gh(cwd, ['issue', 'view', issue, '--json=number,state,url'], issueSchema)
			: undefined,
	]);
	// A stranger's fork may have a branch of the same name, so this repository's own come first.
	const rank = (pull: z.infer<typeof listedSchema>) =>
		Number(pull.state === 'OPEN') + 2 * Number(!pull.isCrossRepository);
	const [best] = (pulls?.value ?? []).toSorted((one, other) => rank(other) - rank(one));
	return {
		pr: best && summarise(best),
		issue: ticket?.value,
		unavailable: pulls?.unavailable ?? (ticket?.unavailable && `${ticket.unavailable} on the issue`),
	};
}
