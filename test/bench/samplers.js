// A sampler is a function that takes one measurement each time it is called.
import {spawnSync} from 'node:child_process';
import {rmSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {eventually} from '../support/eventually.js';
import {filesUnder, storeOf} from '../support/files.js';
import {addProject} from '../support/projects.js';
import {sampleDocument} from '../support/script.js';
import {median, timed} from './measure.js';
import {onTerminal, readMegabytes, readProcessorSeconds} from './pty.js';

export const screenCommand = app => [process.execPath, app.cli];

/** Returns the last of them, which is called `checkout`. */
export async function startFiveSessions(app) {
	for (const name of ['one', 'two', 'three', 'four']) await app.start(name);
	return app.start('checkout');
}

/** Milliseconds until a program shows `text`. */
export const sampleLaunch = (app, argv, text, cwd) => async () => {
	let terminal;
	const time = await timed(() => {
		terminal = onTerminal(app, argv, cwd);
		return terminal.shows(text);
	});
	await setTimeout(500);
	await terminal.close();
	// What a launch starts after its first frame must not run into the next one.
	await setTimeout(600);
	return time;
};

/** The same for the project of 10,000 sessions, whose snapshot is removed first. */
export function sampleLaunchWithoutSnapshot(app, cwd) {
	const findSnapshots = () => filesUnder(app.state).filter(path => /with10000-.*\.snapshot$/.test(path));
	return async () => {
		for (const path of findSnapshots()) rmSync(path);
		const time = await sampleLaunch(app, screenCommand(app), 'session-', cwd)();
		await app.json('handoffs', {cwd});
		if (findSnapshots().length === 0) throw new Error('no snapshot was made');
		return time;
	};
}

/** Megabytes in use four seconds after a program shows `text`. */
export const sampleMemory = (app, argv, text) => async () => {
	const terminal = onTerminal(app, argv);
	await terminal.shows(text);
	await setTimeout(4000);
	const megabytes = readMegabytes(terminal.pid());
	await terminal.close();
	return megabytes;
};

/** Milliseconds that Node takes to run with these arguments. */
export const sampleNode = (app, args, options) => () =>
	timed(() => {
		const env = {...app.env, ...options?.env};
		const {status, stderr} = spawnSync(process.execPath, args, {cwd: app.project, ...options, env});
		if (status !== 0 || stderr.length > 0) throw new Error(String(stderr));
	});

export const sampleList = app => sampleNode(app, [app.cli, 'list', '--json']);

/** Milliseconds of a live session's `Stop` hook. */
export async function sampleStopHook(app, {pid, claudeSessionId}) {
	const settings = join(app.env.HOME, '.config/forkline');
	const args = [join(app.state, 'runtime/current/hook.cjs'), 'report', app.state, settings, 'Stop'];
	const liveFolder = join(storeOf(app), 'live');
	const statusFiles = ['--exclude=running-*.json', '--exclude=*.step', '--exclude=*.mod'];
	const {stdout: liveFile} = await app.run('grep', ['-l', claudeSessionId, '-r', liveFolder, ...statusFiles]);
	const [, project, run] = /([^/]+)\/live\/(\w+)/.exec(liveFile);
	const env = {CLAUDE_PID: String(pid), FORKLINE_RUN: `${project}/${run}`};
	const input = JSON.stringify({hook_event_name: 'Stop', session_id: claudeSessionId, cwd: app.project});
	const sample = sampleNode(app, args, {env, input});
	const before = statSync(liveFile).mtimeMs;
	await sample();
	if (statSync(liveFile).mtimeMs === before) throw new Error('the hook did nothing');
	return sample;
}

/** The median milliseconds from a key to its frame, over 40 keys. */
export const sampleKeyToFrame =
	(app, cwd, ready = 'session-') =>
	async () => {
		const terminal = onTerminal(app, screenCommand(app), cwd);
		await terminal.shows(ready, 120_000);
		await setTimeout(1500);
		const times = [];
		for (let press = 0; press < 40; press++) {
			const time = await timed(() => {
				terminal.type(press % 8 < 4 ? 'j' : 'k');
				return terminal.shows('❯');
			});
			times.push(time);
			await setTimeout(40);
		}
		await terminal.close();
		return median(times);
	};

/** Milliseconds from `start` to Claude's `UserPromptSubmit` hook. `finish` ends the session and gives the hook's time. */
const sampleUntilPrompt = (app, start, finish) => async () => {
	const began = Date.now();
	const earlierRequests = app.model.requests.length;
	const started = await start();
	await app.model.received(request => app.model.requests.indexOf(request) >= earlierRequests);
	await setTimeout(1000);
	const hookAt = await finish(started);
	await setTimeout(500);
	return hookAt - began;
};

/** An idle pane, so that no sample pays for starting the tmux server. */
export const keepTmuxRunning = app => app.tmux('new-session', '-d', '-s', 'kept', 'sleep', '600');

export function sampleOpen(app) {
	const file = app.write('plan.md', sampleDocument);
	async function finish({session}) {
		await app.json('stop', session.id);
		const [handoff] = await app.handoffs();
		return handoff.receipts[session.id];
	}
	return sampleUntilPrompt(app, () => app.json('open', file), finish);
}

/** `claude PROMPT` with no Forkline. Its one hook notes the time in a file. */
export function sampleBareClaude(app) {
	const seen = join(app.root, 'seen');
	const note = ['-e', 'fs.writeFileSync(process.argv[1], String(Date.now()))', seen];
	const hooks = {UserPromptSubmit: [{hooks: [{type: 'command', command: process.execPath, args: note}]}]};
	const settings = app.write(join(app.root, 'bare.json'), JSON.stringify({hooks}));
	const start = () => app.tmux('new-session', '-d', '-s', 'bare', 'claude', '--settings', settings, 'Read the plan.');
	async function finish() {
		await app.tmux('kill-session', '-t', 'bare');
		return Number(app.read(seen));
	}
	return sampleUntilPrompt(app, start, finish);
}

/** The sessions are shared out evenly among the projects. */
export async function openIdleScreen(app, sessions, projects = 1) {
	const folders = [app.project];
	while (folders.length < projects) folders.push(await addProject(app, `project-${folders.length}`));
	for (let index = 0; index < sessions; index++) {
		const cwd = folders[index % projects];
		await app.json('new', `--name=idle-${index}`, `Begin work ${index}.`, {cwd});
		await app.model.received(`Begin work ${index}.`);
		await eventually(async () =>
			(await app.json('list', {cwd})).sessions.every(({status}) => ['idle', 'ended'].includes(status)),
		);
	}
	const screen = onTerminal(app, screenCommand(app));
	await screen.shows('Preview');
	return screen;
}

/** Leaves the terminals alone for a time, then closes them. Gives each one's percentage of a core, and its memory. */
export async function watchIdle(terminals, seconds) {
	await setTimeout(8000);
	const readAll = () => terminals.map(terminal => readProcessorSeconds(terminal.pid()));
	const before = readAll();
	await setTimeout(seconds * 1000);
	const shares = readAll().map((after, index) => [(100 * (after - before[index])) / seconds]);
	const megabytes = terminals.map(terminal => [readMegabytes(terminal.pid())]);
	await Promise.all(terminals.map(terminal => terminal.close()));
	return {shares, megabytes};
}
