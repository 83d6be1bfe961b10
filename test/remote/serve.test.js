import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';

test('the serving side checks what it is sent, and answers what it has begun before it exits', async () => {
	const far = await startApp();
	const open = {method: 'open', protocol: 1, path: '~/shop', from: {id: 'nearnear', label: 'near'}};
	const call = (operation, input) => ({method: 'call', operation, input});
	const refused = [
		{method: 'fly'},
		call('constructor', {}),
		call('prepareShell', {}),
		call('addProject', {path: '/'}),
		call('stopSession', {session: 7}),
	];
	const requests = [{method: 'overview'}, {...open, protocol: 9}, open, ...refused, call('listSessions', {})];
	const neverEnding = [{method: 'watch', isFirst: true}, call('waitForSetupReport', {})];
	const lines = [...requests, ...neverEnding].map((request, id) => JSON.stringify({id, ...request}));
	const {stdout, exitCode} = await far.forkline(['serve'], {input: `no JSON\nnull\n${lines.join('\n')}\n`});

	const replies = stdout.split('\n').flatMap(line => (line.startsWith('{') ? [JSON.parse(line)] : []));
	const refusal = {error: {code: 'not-understood'}};
	expect(replies.sort((one, other) => one.id - other.id).slice(0, requests.length)).toMatchObject([
		refusal,
		{result: {protocol: 1}},
		{result: {root: far.project}},
		...refused.map(() => refusal),
		{result: []},
	]);
	expect(exitCode).toBe(0);
	expect((await far.refusal('serve', '../machine.json')).code).toBe('not-found');
});
