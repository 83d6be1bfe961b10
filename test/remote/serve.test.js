import {execa} from 'execa';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';

const caller = {via: 'shell', isAgent: false};
const open = {method: 'open', protocol: 2, path: '~/shop', from: {id: 'nearnear', label: 'near'}, caller};
const call = (operation, input) => ({method: 'call', operation, input});

/** Calls follow the answer to `open`, as they do on a link. The input ends once all are sent. */
async function serve(far, opening, calls) {
	const lines = [...opening, ...calls].map(
		(request, id) => `${JSON.stringify({id, call: `callcal${'abcdefghjk'[id]}`, ...request})}\n`,
	);
	const server = execa(process.execPath, [far.cli, 'serve'], {cwd: far.root, env: far.env, extendEnv: false});
	let heard = '';
	server.stdout.on('data', chunk => (heard += chunk));
	server.stdin.write(`no JSON\nnull\n${lines.slice(0, opening.length).join('')}`);
	await eventually(() => heard.includes(far.project));
	server.stdin.end(lines.slice(opening.length).join(''));
	const {stdout, exitCode} = await server;
	const replies = stdout.split('\n').flatMap(line => (line.startsWith('{') ? [JSON.parse(line)] : []));
	return {replies: replies.sort((one, other) => one.id - other.id), exitCode};
}

test('the serving side checks what it is sent, and answers what it has begun before it exits', async () => {
	const far = await startApp();
	const refused = [
		{method: 'fly'},
		call('constructor', {}),
		call('openShell', {}),
		call('addProject', {path: '/'}),
		call('stop', {session: 7}),
	];
	const opening = [call('overview', {}), {...open, protocol: 9}, open];
	const neverEnding = call('watch', {});
	const {replies, exitCode} = await serve(far, opening, [...refused, call('overview', {}), neverEnding]);

	const refusal = {error: {code: 'not-understood'}};
	expect(replies.slice(0, -1)).toMatchObject([
		refusal,
		{result: {protocol: 2}},
		{result: {root: far.project}},
		...refused.map(() => refusal),
		{result: {sessions: []}},
	]);
	expect(exitCode).toBe(0);
	expect((await far.refusal('serve', '../machine.json')).code).toBe('not-found');
});

test('an agent on another machine may answer no request', async () => {
	const far = await startApp({host: 'tmux'});
	await far.start('tax');
	const asked = {session: 'tax', request: 'abcdefgh'};
	const calls = [call('answer', {...asked, allow: true}), call('answerRequest', {...asked, answer: {kind: 'allow'}})];
	const {replies} = await serve(far, [{...open, caller: {...caller, isAgent: true}}], calls);
	expect(replies.slice(1).map(({error}) => error.code)).toEqual(['inside-session', 'inside-session']);
});
