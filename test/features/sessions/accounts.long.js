import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {addAccount, findOnDisk} from '../../support/accounts.js';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {firstLineMark, forklineTool, sampleDocument, scribeMark} from '../../support/script.js';

/** The scribe and the receiver each try to read a private file. Returns what each of them was told. */
async function forkAndPry(app, model, source) {
	const pry = {tool: 'Read', input: {file_path: app.write('private.txt', 'the crown jewels')}};
	model.on(scribeMark, pry, {text: sampleDocument});
	model.on(firstLineMark, pry, {text: 'Done.'});
	await app.json('fork', source);
	const answerAfter = mark => model.received(request => request.all.includes(mark) && request.result !== undefined);
	return [(await answerAfter(scribeMark)).result, (await answerAfter(firstLineMark)).result];
}

// Auto mode needs a safety check that the scripted model does not give.
const mayRunCommands = ['--permission-mode=manual', '--claude-arg=--allowedTools=Bash'];

const denied = [expect.stringContaining('denied'), expect.stringContaining('denied')];

describe.each(hosts)('%s', host => {
	test('two accounts work in one project, each from the shell of the other', async () => {
		const app = await startApp({host});
		const work = await addAccount(app);
		const atWork = {env: work.env};
		await app.start('own');
		await app.json('new', '--name=job', '--', 'Mind the zebras.', atWork);
		await work.model.received('Mind the zebras.');
		await app.session('job', 'idle');
		await (await app.attach('job')).sees('Mind the zebras.');
		expect((await app.json('search', 'zebras')).matches).not.toEqual([]);

		await app.json('fork', 'own', '--name=next', atWork);
		await app.model.received(firstLineMark);
		await app.session('next', 'idle');
		await app.json('stop', 'own', atWork);
		await app.json('resume', 'own', atWork);
		await app.session('own', 'idle');
		const {sessions} = await app.json('list', '--all', atWork);
		expect(sessions.map(({name, status}) => `${name} ${status}`).sort()).toEqual(['job idle', 'next idle', 'own idle']);
		expect(work.model.requests.filter(({all}) => !all.includes('zebras'))).toEqual([]);
	});

	test('a session with an OAuth token forks itself, and is not resumed without one', async () => {
		const app = await startApp({host});
		const token = 'oauth-token-of-the-test';
		const signedIn = {env: {CLAUDE_CODE_OAUTH_TOKEN: token}};
		delete app.env.ANTHROPIC_AUTH_TOKEN;
		app.model.on('Fork yourself.', {tool: 'Bash', input: {command: 'forkline fork self --name=next'}}, {text: 'Done.'});
		await app.json('new', '--name=job', ...mayRunCommands, '--', 'Fork yourself.', signedIn);
		await app.model.received(firstLineMark);
		await app.session('next', 'idle');
		await app.session('job', 'idle');
		expect(await findOnDisk(app, token)).toBe('');

		await app.json('stop', 'job');
		const other = {env: {ANTHROPIC_AUTH_TOKEN: 'of-another-account'}};
		for (const command of ['resume', 'fork']) {
			const refusal = await app.refusal(command, 'job', other);
			expect(refusal).toMatchObject({code: 'account-missing', hint: 'set CLAUDE_CODE_OAUTH_TOKEN, then try again'});
		}
		expect(await app.handoffs()).toHaveLength(1);
		await app.json('resume', 'job', {env: {CLAUDE_CODE_OAUTH_TOKEN: 'rotated'}});
		await app.session('job', 'idle');
	});

	test('/forkline:fork works with an OAuth token alone', async () => {
		const app = await startApp({host});
		const token = 'oauth-token-of-the-test';
		delete app.env.ANTHROPIC_AUTH_TOKEN;
		app.model.on('is for: add refunds', forklineTool('fork_session', {goal: 'add refunds'}), {text: 'Forked.'});
		await app.json('new', '--name=job', {env: {CLAUDE_CODE_OAUTH_TOKEN: token}});
		await (await app.attach('job')).say('/forkline:fork add refunds');
		await app.model.received('is for: add refunds');
		const {id} = await eventually(async () => (await app.handoffs())[0]);
		expect(await app.handoff(id, each => each.failure || each.firstLineDelivered)).toMatchObject({state: 'consumed'});
		expect(await findOnDisk(app, token)).toBe('');
	});

	test('a deny rule holds for the scribe and the receiver', async () => {
		const app = await startApp({host});
		await app.start('job', 'Begin.', '--claude-arg=--disallowedTools=Read(./private.txt)');
		expect(await forkAndPry(app, app.model, 'job')).toEqual(denied);
	});
});

test("a background session does not get the credentials of its supervisor's shell", async () => {
	const app = await startApp({host: 'background'});
	await app.start('first');
	delete app.env.ANTHROPIC_AUTH_TOKEN;
	app.env.CLAUDE_CODE_OAUTH_TOKEN = 'second';
	app.model.on('Show it.', {tool: 'Bash', input: {command: 'echo "token=[$ANTHROPIC_AUTH_TOKEN]"'}}, {text: 'Done.'});
	await app.start('second', 'Show it.', ...mayRunCommands);
	expect((await app.model.received(request => request.result !== undefined)).result).toContain('token=[]');
});

test.each([
	['a flag', '--disallowedTools=Read(./private.txt)'],
	['settings', '--settings={"env":{"HUSH":"not-for-the-journal"},"permissions":{"deny":["Read(./private.txt)"]}}'],
])(
	'a session that was started elsewhere keeps its account, and a rule from %s, after it has ended',
	async (_, flag) => {
		const app = await startApp({host: 'tmux'});
		const work = await addAccount(app);
		await app.terminal(['claude', flag, '--name', 'job', 'Begin.'], {env: work.env});
		await work.model.received('Begin.');
		await eventually(async () => (await app.json('list', {env: work.env})).sessions.length > 0);
		await app.session('job', 'idle');
		await app.json('stop', 'job');

		expect(await forkAndPry(app, work.model, 'job')).toEqual(denied);
		expect(app.model.requests).toEqual([]);
		const journals = await app.run('grep', ['-rl', 'not-for-the-journal', join(app.state, 'projects')], {
			reject: false,
		});
		expect(journals.stdout).toBe('');
	},
);

test('with the plugin, a session of another account is followed through /clear', async () => {
	const app = await startApp({host: 'tmux'});
	const work = await addAccount(app);
	await app.json('setup', {env: work.env});
	const terminal = await app.terminal(['claude', '--name', 'job', 'Begin.'], {env: work.env});
	await work.model.received('Begin.');
	await app.session('job', 'idle');
	await terminal.say('/clear');
	const cleared = await eventually(async () => (await app.sessions()).find(({source}) => source?.via === 'clear'));
	await terminal.say('Go on.');
	await work.model.received('Go on.');
	await app.session(cleared.id, 'idle');
	await app.json('fork', cleared.id);
	await work.model.received(firstLineMark);
	expect(app.model.requests).toEqual([]);
});
