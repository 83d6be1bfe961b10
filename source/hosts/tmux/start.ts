import {ForklineError} from '../../errors.js';
import {runFile} from '../../model/sessions/run-status.js';
import {runtimePath} from '../../store/runtime.js';
import {remove, writeWhole} from '../../system/files.js';
import type {Launch} from '../host.js';
import {callTmux, escapeFormat, requireOutput, tryTmux} from './command.js';
import type {Pane} from './host.js';
import {launchData, listVariables} from './launch-data.js';
import {writeScript} from './script.js';
import {checkVersion} from './version.js';

const reportFormat = 'forkline #{pane_id} #{pane_pid} #{exit-unattached} #{socket_path}';

/** Panes that are added to the session get its variables, except those that mark the agent's own process. */
function shareVariables(target: string, {environment}: Launch): string {
	const shared = listVariables(environment).filter(([name]) => !/^FORKLINE_(RUN|RECEIVER|PLUGIN_)/.test(name));
	return writeScript(shared.map(([name, value]) => ['set-environment', '-t', target, name, value]));
}

/** Makes a detached tmux session that runs a command, and returns its report. */
async function createSession(name: string, launch: Launch, command: string[]): Promise<string> {
	const target = `=${name}:`;
	const place = ['-s', name, '-c', escapeFormat(launch.cwd), '-x', '120', '-y', '36'];
	const commands = [
		['new-session', '-d', ...place, '-P', '-F', reportFormat, '--', ...command],
		['set-option', '-t', target, 'destroy-unattached', 'off'],
		['set-option', '-t', target, '@forkline', 'on'],
		['set-option', '-w', '-t', target, 'remain-on-exit', 'off'],
		['set-option', '-w', '-t', target, 'window-size', 'latest'],
		['set-option', '-pq', '-t', target, 'allow-passthrough', 'on'],
	];
	const call = {commands, script: shareVariables(target, launch)};
	const result = await callTmux(call);
	if (result.ok) return result.value;
	// An agent that exits at once takes its session with it. Its own complaint is the one to show.
	const hasExited = /no such session|can't find session|server exited|lost server/.test(result.stdout + result.reason);
	if (hasExited && result.stdout.includes('forkline %')) return result.stdout;
	// A server whose last session has just ended turns a new client away as it exits.
	return requireOutput(/server exited|lost server/.test(result.reason) ? await callTmux(call) : result);
}

function parseReport(report: string): {address: Pane; pid: number} {
	const [, pane, pid, exitUnattached, socket] = /^forkline (%\d+) (\d+) (\w*) (.+)$/m.exec(report) ?? [];
	const unfit = (cause: string) =>
		new ForklineError('tmux-unfit', cause, 'set FORKLINE_HOST=background to do without tmux');
	if (!pane || !socket) throw unfit(`tmux said: ${report}`);
	if (exitUnattached === '1' || exitUnattached === 'on') {
		throw unfit('tmux has exit-unattached on, so it would end the session once you left it');
	}
	return {address: {host: 'tmux', socket, pane}, pid: Number(pid)};
}

export async function start(launch: Launch) {
	await checkVersion();
	const dataPath = runFile(launch.store, launch.run, 'launch');
	const name = `forkline-${launch.name.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 24)}-${launch.run}`;
	const command = ['/bin/sh', runtimePath('current', 'assets', 'launch.sh'), dataPath];
	writeWhole(dataPath, launchData(launch));
	try {
		return parseReport(await createSession(name, launch, command));
	} catch (error) {
		await tryTmux(undefined, ['kill-session', '-t', `=${name}:`]);
		remove(dataPath);
		throw error;
	}
}
