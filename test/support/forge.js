import {createServer} from 'node:http';
import {dirname, join} from 'node:path';
import {json} from 'node:stream/consumers';
import {onTestFinished} from 'vitest';
import {which} from './programs.js';

const pageSize = 100;

/** A pull request with one page of its checks, as GitHub gives it. */
function describePull({checks, ...pull}, start = 0) {
	const end = start + pageSize;
	const contexts = {nodes: checks.slice(start, end), pageInfo: {hasNextPage: end < checks.length, endCursor: `${end}`}};
	return {
		id: `PR_${pull.number}`,
		url: `http://github.localhost/shop/cart/pull/${pull.number}`,
		isCrossRepository: false,
		...pull,
		statusCheckRollup: {nodes: [{commit: {statusCheckRollup: {contexts}}}]},
	};
}

const repository = {
	id: 'R_1',
	name: 'cart',
	owner: {login: 'shop'},
	viewerPermission: 'WRITE',
	defaultBranchRef: {name: 'main'},
};

function answer({pulls, threads}, query, variables = {}) {
	if (query.includes('createPullRequest(')) {
		pulls.push({...variables.input, number: pulls.length + 1, state: 'OPEN', checks: []});
		return {createPullRequest: {pullRequest: describePull(pulls.at(-1))}};
	}
	if (query.includes('reviewThreads('))
		return {resource: {reviewThreads: {totalCount: threads.length, nodes: threads}}};
	if (query.includes('RepositoryInfo')) return {repository};
	if (query.includes('RepositoryNetwork')) return {viewer: {login: 'shop'}, repo_000: repository};
	if (query.includes('PullRequestStatusChecks')) {
		const pull = pulls.find(({number}) => `PR_${number}` === variables.id);
		return {node: describePull(pull, Number(variables.endCursor ?? 0))};
	}
	if (query.includes('PullRequestByNumber')) {
		return {repository: {pullRequest: describePull(pulls.find(({number}) => number === variables.pr_number))}};
	}
	// A newer gh asks which fields the server has.
	if (query.includes('__type(')) return {};
	if (query.includes('pullRequests(')) {
		const nodes = pulls.filter(({headRefName}) => headRefName === variables.headBranch).map(pull => describePull(pull));
		return {repository: {pullRequests: {totalCount: nodes.length, nodes, pageInfo: {}}}};
	}
	const url = 'http://github.localhost/shop/cart/issues/1';
	const issue = {__typename: 'Issue', number: variables.number, state: 'OPEN', url};
	return {repository: {hasIssuesEnabled: true, issue}};
}

/** A scripted GitHub API for the real `gh`, which speaks plain HTTP to github.localhost, here through a loopback proxy. */
export async function startForge(app, onEnd = onTestFinished) {
	const forge = {queries: [], pulls: [], threads: [], log: '', silent: false};
	const server = createServer(async (request, response) => {
		if (request.url.endsWith('/logs')) return response.end(forge.log);
		const {query, variables} = await json(request);
		forge.queries.push(query);
		if (forge.silent) return;
		if (!request.headers.authorization) return response.writeHead(401).end();
		const data = answer(forge, query, variables ?? {});
		response.writeHead(200, {'content-type': 'application/json'}).end(JSON.stringify({data}));
	});
	await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
	onEnd(() => {
		server.closeAllConnections();
		server.close();
	});
	await app.git('remote', 'add', 'origin', 'http://github.localhost/shop/cart.git');
	const proxy = `http://127.0.0.1:${server.address().port}`;
	Object.assign(app.env, {
		GH_HOST: 'github.localhost',
		GH_TOKEN: 'dummy',
		HTTP_PROXY: proxy,
		HTTPS_PROXY: proxy,
		// The scripted model is reached directly.
		NO_PROXY: '127.0.0.1',
		PATH: `${app.env.PATH}:${dirname(which('gh'))}`,
	});
	return forge;
}

/** Pushes to the forge's remote go to a bare repository, which this returns. */
export async function takePushes(app) {
	const bare = join(app.root, 'forge.git');
	await app.git('init', '--bare', bare);
	await app.git('remote', 'set-url', '--push', 'origin', bare);
	await app.git('push', 'origin', 'main');
	return bare;
}

export const checkRun = (conclusion, {name = 'unit', workflow = 'CI', run = 1, minute = 0} = {}) => [
	{
		__typename: 'CheckRun',
		name,
		status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
		conclusion: conclusion ?? '',
		startedAt: new Date(Date.UTC(2024, 0, 1, 0, minute)).toISOString(),
		detailsUrl: `http://github.localhost/shop/cart/actions/runs/${run}/job/${minute}`,
		checkSuite: {workflowRun: {workflow: {name: workflow}}},
	},
];
