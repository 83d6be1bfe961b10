import {ForklineError} from '../../errors.js';
import type {Address} from '../../model/sessions/facts.js';
import {runFile} from '../../model/sessions/run-status.js';
import {runtimePath} from '../../store/runtime.js';
import {remove, writeWhole} from '../../system/files.js';
import {signal} from '../../system/process.js';
import {surroundingSocket} from '../../system/terminal-environment.js';
import type {Attachment, Host, Launch} from '../host.js';
import {tmux, tryTmux} from './command.js';
import {describeKeys} from './detach-keys.js';
import {launchData} from './launch-data.js';

type Pane = Extract<Address, {host: 'tmux'}>;

const reportFormat = 'forkline #{pane_id} #{pane_pid} #{exit-unattached} #{socket_path}';

/** Makes a detached tmux session that runs a command, and returns its report. */
async function createSession(name: string, command: string[]): Promise<string> {
	const target = `=${name}:`;
	const commands = [
		['new-session', '-d', '-s', name, '-x', '120', '-y', '36', '-P', '-F', reportFormat, '--', ...command],
		['set-option', '-t', target, 'destroy-unattached', 'off'],
		['set-option', '-w', '-t', target, 'remain-on-exit', 'off'],
		['set-option', '-w', '-t', target, 'window-size', 'latest'],
	];
	try {
		return await tmux(undefined, ...commands);
	} catch (error) {
		// A server whose last session has just ended turns a new client away as it exits.
		if (/server exited|lost server/.test(String(error))) return tmux(undefined, ...commands);
		throw error;
	}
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
	const dataPath = runFile(launch.store, launch.run, 'launch');
	const name = `forkline-${launch.name.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 24)}-${launch.run}`;
	writeWhole(dataPath, launchData(launch));
	try {
		return parseReport(await createSession(name, ['/bin/sh', runtimePath('current', 'assets', 'launch.sh'), dataPath]));
	} catch (error) {
		await tryTmux(undefined, ['kill-session', '-t', `=${name}:`]);
		remove(dataPath);
		throw error;
	}
}

const escapeFormat = (text: string) => text.replace(/[#%]/g, '$&$&');

async function attach({socket, pane}: Pane, ours: boolean): Promise<Attachment> {
	const inside = surroundingSocket() === socket;
	const wayBack = await describeKeys(socket, pane, inside ? 'switch-client -l' : 'detach-client');
	const ownOptions = [
		['set-option', '-t', pane, 'status', 'on'],
		['set-option', '-t', pane, 'status-format[0]', ` Back to Forkline: ${escapeFormat(wayBack)}`],
		// When the agent exits, a client that came from another tmux session returns there.
		['set-option', '-t', pane, 'detach-on-destroy', inside ? 'off' : 'on'],
	];
	const options = ours ? ownOptions : [];
	if (inside) {
		await tmux(socket, ...options, ['switch-client', '-t', pane]);
		return {wayBack};
	}
	await tmux(socket, ...options, ['select-window', '-t', pane], ['select-pane', '-t', pane]);
	const args = ['-u', '-S', socket, 'attach-session', '-t', pane];
	return {wayBack, command: {program: 'tmux', args, env: {...process.env, TMUX: undefined}}};
}

/** Each run is a tmux session of its own. Options are set on that session alone. */
export const tmuxHost: Host<Pane> = {
	start,
	attach,
	preview: ({socket, pane}) => tmux(socket, ['capture-pane', '-p', '-e', '-t', pane]),
	async stop(_address, process) {
		if (process) signal(process, 'SIGTERM');
	},
};
