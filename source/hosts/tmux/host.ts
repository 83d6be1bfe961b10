import {ForklineError} from '../../errors.js';
import {runFile} from '../../model/sessions/run-status.js';
import {runtimePath} from '../../store/runtime.js';
import {remove, writeWhole} from '../../system/files.js';
import {signal} from '../../system/process.js';
import {isOfTheTerminal} from '../../system/terminal-environment.js';
import type {Host, Launch} from '../host.js';
import {attach} from './attach.js';
import {callTmux, escapeFormat, requireOutput, tmux, tryTmux, writeScript} from './command.js';
import type {Pane} from './server.js';
import {checkVersion} from './version.js';

const isShellName = (name: string) => /^[A-Za-z_]\w*$/.test(name);

/** The variables that a pane takes from the launching shell. Its colours are its own, whatever that terminal had. */
const listVariables = (environment: Launch['environment']) =>
	Object.entries(environment).filter(([name]) => isShellName(name) && !isOfTheTerminal(name) && name !== 'COLORTERM');

/**
 * The data that assets/launch.sh reads, so that no prompt or secret is on a command line. Each value has a line that
 * starts with its tag, and a `+` line for each further line of it.
 */
function launchData({store, run, cwd, program, args, environment}: Launch): string {
	const entries = [
		`L${runFile(store, run, 'stderr')}`,
		`D${cwd}`,
		...listVariables(environment).map(([name, value]) => `E${name}=${value}`),
		...[program, ...args].map(argument => `A${argument}`),
	];
	return `${entries.map(entry => entry.replaceAll('\n', '\n+')).join('\n')}\n.\n`;
}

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

async function start(launch: Launch) {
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

/** Each run is a tmux session of its own. Options are set on that session alone. */
export const tmuxHost: Host<Pane> = {
	check: checkVersion,
	start,
	attach: attach,
	preview: ({socket, pane}) => tmux(socket, ['capture-pane', '-p', '-e', '-t', pane]),
	/** Only the agent ends. Panes that the user added to its session stay. */
	async stop(_address, process) {
		if (!process) return;
		signal(process, 'SIGTERM');
		// A stopped process acts on no signal until it is continued.
		signal(process, 'SIGCONT');
	},
};
