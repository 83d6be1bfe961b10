// What a pull request's checks and reviewers have said. All of it is other people's text.
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {askGh, runGh} from './github.js';
import type {PullRequest} from './pull-request.js';

/** The user waits for these, so they get longer than the screen's own looks. */
export const askedTimeout = 60_000;

export const ghFailed = (cause: string) =>
	new ForklineError('gh-failed', cause, 'run `gh auth status`, then try again');

const query = `query Threads($url: URI!) { resource(url: $url) { ... on PullRequest {
	reviewThreads(last: 100) { totalCount nodes { isResolved path line comments(first: 50) { nodes { author { login } body } } } }
} } }`;

const commentSchema = z.object({author: z.nullable(z.object({login: z.string()})), body: z.string()});
const threadSchema = z.object({
	isResolved: z.boolean(),
	path: z.string(),
	line: z.nullable(z.number()),
	comments: z.object({nodes: z.array(commentSchema)}),
});
const threadsSchema = z.object({
	data: z.object({
		resource: z.object({reviewThreads: z.object({totalCount: z.number(), nodes: z.array(threadSchema)})}),
	}),
});

/** `unread` counts the older threads, of which it is not known whether they are resolved. */
export async function readOpenThreads(cwd: string, {url, number}: PullRequest) {
	const flags = [`--hostname=${new URL(url).host}`, `--raw-field=query=${query}`, `--raw-field=url=${url}`];
	const unread = `gh could not read the comments of #${number}`;
	const answer = await askGh(cwd, ['api', 'graphql', ...flags], threadsSchema, unread, askedTimeout);
	if (!answer.ok) throw ghFailed(answer.reason);
	const {nodes, totalCount} = answer.value.data.resource.reviewThreads;
	return {threads: nodes.filter(({isResolved}) => !isResolved), unread: totalCount - nodes.length};
}

const mostLogs = 5;

/** A job goes on to clean up after the step that failed, so its log is cut at its last error. */
async function readLog(cwd: string, pull: URL, link: string): Promise<string | undefined> {
	const job = /\/actions\/runs\/\d+\/jobs?\/(\d+)/.exec(link)?.[1];
	const path = `repos${pull.pathname.replace(/\/pull\/.*/, '')}/actions/jobs/${job}/logs`;
	const log = job ? await runGh(cwd, ['api', path, `--hostname=${pull.host}`], askedTimeout) : undefined;
	if (!log?.ok) return undefined;
	const lines = log.value.trimEnd().split('\n');
	const end = lines.findLastIndex(line => line.includes('##[error]')) + 1 || lines.length;
	return lines
		.slice(Math.max(0, end - 300), end)
		.map(line => line.replace(/^\W?\d{4}-\S+Z /, ''))
		.join('\n');
}

/** Into a pipe, `gh pr checks` prints each check's name, outcome, duration and link. It fails if a check has. */
export async function readFailingChecks(cwd: string, {number, url, failing}: PullRequest) {
	if (failing.length === 0) return [];
	const result = await runGh(cwd, ['pr', 'checks', String(number)], askedTimeout);
	const rows = (result.ok ? result.value : result.stdout).split('\n').map(line => line.split('\t'));
	return Promise.all(
		[...new Set(failing)].map(async (name, index) => {
			const link = rows.find(([each, outcome]) => each === name && outcome === 'fail')?.[3] ?? '';
			return {name, link, log: index < mostLogs ? await readLog(cwd, new URL(url), link) : undefined};
		}),
	);
}
