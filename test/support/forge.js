import {createServer} from 'node:http';
import {dirname} from 'node:path';
import {json} from 'node:stream/consumers';
import {onTestFinished} from 'vitest';
import {which} from './programs.js';

/** A scripted GitHub API for the real `gh`, which speaks plain HTTP to github.localhost, here through a loopback proxy. */
export async function startForge(app) {
	const forge = {queries: [], pulls: [], silent: false};
	const node = ({checks, ...pull}) => ({
		url: `http://github.localhost/shop/cart/pull/${pull.number}`,
		isCrossRepository: false,
		...pull,
		statusCheckRollup: {nodes: [{commit: {statusCheckRollup: {contexts: {nodes: checks, pageInfo: {}}}}}]},
	});
	const server = createServer(async (request, response) => {
		const {query, variables} = await json(request);
		forge.queries.push(query);
		if (forge.silent) return;
		if (!request.headers.authorization) return response.writeHead(401).end();
		const nodes = forge.pulls.filter(({headRefName}) => headRefName === variables?.headBranch).map(node);
		const issue = {
			__typename: 'Issue',
			number: variables?.number,
			state: 'OPEN',
			url: 'http://github.localhost/shop/cart/issues/1',
		};
		const repository = query.includes('pullRequests(')
			? {pullRequests: {totalCount: nodes.length, nodes, pageInfo: {}}}
			: {hasIssuesEnabled: true, issue};
		response.writeHead(200, {'content-type': 'application/json'}).end(JSON.stringify({data: {repository}}));
	});
	await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
	onTestFinished(() => {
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
		PATH: `${app.env.PATH}:${dirname(which('gh'))}`,
	});
	return forge;
}

export const checkRun = conclusion => [
	{
		__typename: 'CheckRun',
		name: 'unit',
		status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
		conclusion: conclusion ?? '',
	},
];
