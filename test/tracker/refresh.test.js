import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdirSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {changeToken, findHome} from '../../source/agents/claude/processes.js';
import {record} from '../../source/model/journal.js';
import {recordMessages} from '../../source/model/messages/message-log.js';
import {writeWhole} from '../../source/system/files.js';
import {findProcess, thisProcess} from '../../source/system/process.js';
import {isRefreshDue} from '../../source/tracker/refresh.js';
import {runningCachePath} from '../../source/tracker/running-cache.js';
import {scratchFolder} from '../support/scratch.js';

/** The list of running processes, as it was stored `age` milliseconds ago. */
function writeList(project, age, pids) {
	const home = findHome();
	const list = {
		v: 1,
		at: Date.now() - age,
		processes: pids.map(pid => ({pid, cwd: project.root, startedAt: 0, home})),
		listedBy: thisProcess(),
		accounts: [{home, account: {variables: {}, secrets: {}}}],
		changeToken: changeToken(pids),
	};
	writeWhole(runningCachePath(project), JSON.stringify(list));
}

/** One live session, and a list of five seconds ago that nothing has outdated. */
function atRest() {
	const root = scratchFolder();
	const project = {root, store: join(root, 'store')};
	const child = spawn('sleep', ['600']);
	vi.stubEnv('CLAUDE_CONFIG_DIR', root);
	onTestFinished(() => {
		child.kill();
		vi.unstubAllEnvs();
	});
	const statusFile = join(root, 'sessions', `${child.pid}.json`);
	writeWhole(statusFile, '{}');
	const process = findProcess(child.pid);
	record(project, {
		type: 'run.bound',
		session: 'session0',
		run: 'runners0',
		process,
		conversation: {id: 'c'},
		hooked: true,
		cwd: root,
	});
	writeList(project, 5000, [child.pid]);
	return {project, child, statusFile, process};
}

test.each([
	['a process is killed', ({child}) => child.kill('SIGKILL') && once(child, 'exit')],
	['Claude notes a change of status', ({statusFile}) => utimesSync(statusFile, 1, 1)],
	['a Claude starts elsewhere', ({project}) => writeWhole(join(project.root, 'sessions/1.json'), '{}')],
	[
		'a message waits',
		({project}) =>
			recordMessages(project, {
				type: 'message.queued',
				message: 'message0',
				to: 'session0',
				run: 'runners0',
				from: {name: 'a'},
				text: 'b',
			}),
	],
	[
		'a session is starting',
		({project, process}) =>
			record(project, {type: 'run.started', session: 'session0', run: 'runners1', launcher: process}),
	],
])('a resting screen refreshes at once when %s', async (_, happen) => {
	const rest = atRest();
	expect(await isRefreshDue(rest.project)).toBe(false);
	await happen(rest);
	expect(await isRefreshDue(rest.project)).toBe(true);
});

test.each([
	['has never been used', [], 'projects/shop/first.jsonl'],
	['runs nothing', ['projects', 'sessions'], 'sessions/1.json'],
])('a Claude that %s is not asked again until it writes', async (_, folders, written) => {
	const root = scratchFolder();
	const project = {root, store: join(root, 'store')};
	vi.stubEnv('CLAUDE_CONFIG_DIR', root);
	onTestFinished(() => vi.unstubAllEnvs());
	for (const folder of folders) mkdirSync(join(root, folder));
	writeList(project, 60_000, []);
	expect(await isRefreshDue(project)).toBe(false);
	writeWhole(join(root, written), '{}');
	expect(await isRefreshDue(project)).toBe(true);
});
