import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {callIn, firstLineMark} from '../../support/script.js';

const token = 'plum-7788-quince';
const settings = `--settings={"env":{"SHOP_PASS":"${token}"}}`;

test('a token in a flag reaches forks and resumes, and no output or record; the effort is kept too', async () => {
	const app = await startApp({host: 'tmux'});
	app.env.FORKLINE_DEBUG = join(app.root, 'debug.log');
	const printed = [];
	const forkline = async (...args) => printed.push((await app.forkline(args, {all: true})).all);
	await app.start(
		'job',
		'Begin.',
		`--claude-arg=${settings}`,
		'--claude-arg=--allowedTools=Bash',
		'--permission-mode=manual',
	);
	const terminal = await app.attach('job');
	await terminal.say('/effort max');
	await terminal.sees(/effort level to max/i);
	await terminal.say('Think hard.');
	await app.model.received('Think hard.');
	await app.session('job', 'idle');

	const servers = `--mcp-config={"mcpServers":{"shop":{"command":"true","env":{"PASS":"${token}"}}}}`;
	await forkline('fork', 'job', '--name=next', `--claude-arg=${servers}`, '--wait', '--json');
	expect((await app.model.received(firstLineMark)).body.output_config.effort).toBe('max');
	await forkline('stop', 'job', '--json');
	await forkline('resume', 'job', '--json');
	for (const name of ['job', 'next']) {
		await app.session(name, 'idle');
		expect(await callIn(app, name, {tool: 'Bash', input: {command: 'printenv SHOP_PASS'}})).toContain(token);
		expect(app.model.requests.at(-1).body.output_config.effort).toBe('max');
	}

	await forkline('new', `--claude-arg=--mcp-config={"broken":"${token}"`);
	await forkline('new', `--claude-arg=--settings={"broken":"${token}"`);
	await forkline('new', '--agent=codex', `--claude-arg=${settings}`);
	await forkline('new', `--claude-args=${settings}`);
	await forkline('config', 'set', 'agents', JSON.stringify({mine: ['ls', `--key=${token}`]}));
	await forkline('new', '--agent=mine');
	await forkline('config', 'set', 'claudeArgs', JSON.stringify([settings]));
	for (const command of [['config'], ['list', '--all'], ['handoffs', '--all']]) await forkline(...command, '--json');
	expect(printed.filter(text => text.includes(token))).toEqual([]);
	const places = [app.state, app.project, app.env.FORKLINE_DEBUG];
	const holders = (await app.run('grep', ['-rlF', token, ...places])).stdout.split('\n');
	expect(holders.filter(path => !/\/flags\/\w+\.json$|\/live\/\w+\.settings$/.test(path))).toEqual([]);
});

test('a token that an earlier release recorded is not shown', async () => {
	const app = await startApp({host: 'tmux'});
	const {session} = await app.json('new', '--name=old', '--claude-arg=--verbose');
	await app.json('stop', 'old');
	const journal = join(app.state, 'projects', readdirSync(join(app.state, 'projects'))[0], 'journal.jsonl');
	const created = JSON.parse(
		app
			.read(journal)
			.split('\n')
			.find(line => line.includes('session.created')),
	);
	app.write(journal, `${JSON.stringify({...created, session: 'aaaaaaaa', name: 'older', args: [settings]})}\n`, {
		flag: 'a',
	});
	expect((await app.sessions()).map(({claudeArgs}) => claudeArgs).sort()).toEqual([
		['--settings=[hidden]'],
		session.claudeArgs,
	]);
});
