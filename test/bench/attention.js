// What attention costs a turn, and how soon a request reaches the user.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {basename, join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {storeOf} from '../support/files.js';
import {inTurn, timed} from './measure.js';
import {onTerminal} from './pty.js';
import {printRow} from './report.js';
import {sampleNode, screenCommand, startFiveSessions} from './samplers.js';

const callsInTurn = 50;

/** Reads, and commands both plain and with what a shell expands, as a model writes them. */
const listCalls = app => [
	{tool: 'Bash', input: {command: 'git status --short'}},
	{tool: 'Bash', input: {command: 'echo "$PWD"'}},
	{tool: 'Read', input: {file_path: join(app.project, 'cart.js')}},
	{tool: 'Bash', input: {command: 'name=cart.js && wc -l "$name"'}},
	{tool: 'Bash', input: {command: 'echo $(ls | wc -l)'}},
];

/** Milliseconds from Enter until Claude says that the turn is done, which follows its hooks. Each turn starts with a fresh Claude. */
function sampleTurn(app, name, start) {
	let round = 0;
	return async () => {
		const cue = `Errand ${name} ${++round}.`;
		const calls = listCalls(app);
		const replies = Array.from({length: callsInTurn}, (_, index) => calls[index % calls.length]);
		app.model.on(cue, ...replies, {text: 'Accomplished.'});
		const {argv, stop} = await start(`${name}-${round}`);
		const terminal = onTerminal(app, argv);
		await terminal.shows('❯');
		await setTimeout(1500);
		terminal.type(cue);
		await terminal.shows('Errand');
		const time = await timed(async () => {
			terminal.type('\r');
			await terminal.shows('Accomplished.', 120_000);
			await terminal.shows('done');
		});
		await terminal.close();
		await stop();
		// The requests hold whole conversations, and would slow the model down.
		app.model.requests.length = 0;
		return time;
	};
}

const turnFlags = ['--permission-mode=manual', '--allowedTools=Bash'];

/** Milliseconds from the start of a session's request hook until a terminal shows it. The session is idle again after. */
function sampleRequest(app, terminal, {pid, claudeSessionId}, run) {
	const env = {...app.env, CLAUDE_PID: String(pid), FORKLINE_RUN: `${basename(storeOf(app))}/${run}`};
	const settings = join(app.env.HOME, '.config/forkline');
	function startHook(role, event, fields) {
		const args = [join(app.state, 'runtime/current/hook.cjs'), role, app.state, settings, event];
		const hook = spawn(process.execPath, args, {cwd: app.project, env, stdio: ['pipe', 'ignore', 'inherit']});
		hook.stdin.end(JSON.stringify({hook_event_name: event, session_id: claudeSessionId, cwd: app.project, ...fields}));
		return once(hook, 'exit');
	}
	return async () => {
		let ended;
		terminal.type('');
		const time = await timed(() => {
			ended = startHook('request', 'PermissionRequest', {tool_name: 'Bash', tool_input: {command: 'npm test'}});
			return terminal.shows('needs you');
		});
		await ended;
		await startHook('report', 'Stop');
		await app.json('seen', 'checkout');
		await setTimeout(1000);
		return time;
	};
}

export const attentionTargets = {
	async turn(app) {
		async function startOurs(name) {
			await app.json('new', `--name=${name}`, ...turnFlags.map(flag => `--claude-arg=${flag}`));
			return {argv: [...screenCommand(app), 'attach', name], stop: () => app.json('stop', name)};
		}
		async function startBare(name) {
			await app.tmux('new-session', '-d', '-s', name, 'claude', ...turnFlags);
			return {argv: ['tmux', '-u', 'attach', '-t', name], stop: () => app.tmux('kill-session', '-t', name)};
		}
		await app.tmux('new-session', '-d', '-s', 'kept', 'sleep', '3600');
		const times = await inTurn(9, sampleTurn(app, 'ours', startOurs), sampleTurn(app, 'bare', startBare));
		printRow(`A turn of ${callsInTurn} tool calls`, times, {against: 'bare Claude Code', atMost: 1.05});
	},

	async request(app) {
		const session = await startFiveSessions(app);
		for (const {id} of await app.sessions()) await app.json('seen', id);
		const records = app
			.read(join(storeOf(app), 'journal.jsonl'))
			.trim()
			.split('\n');
		const {run} = records.map(line => JSON.parse(line)).findLast(({type}) => type === 'run.bound');
		const places = [
			['the screen', [], 'checkout'],
			['the status line', ['attach', 'one'], 'Back to Forkline'],
		];
		for (const [place, args, sign] of places) {
			const terminal = onTerminal(app, [...screenCommand(app), ...args]);
			await terminal.shows(sign);
			await setTimeout(1500);
			const times = await inTurn(9, sampleRequest(app, terminal, session, run), sampleNode(app, ['-e', '0']));
			printRow(`A request's hook to ${place}`, times, {against: '`node -e 0`', atMost: 5});
			await terminal.close();
		}
	},
};
