import {ForklineError} from '../../errors.js';
import type {Address} from '../../model/sessions/facts.js';
import {runFile} from '../../model/sessions/run-status.js';
import {runtimePath} from '../../store/runtime.js';
import {remove, writeWhole} from '../../system/files.js';
import {signal} from '../../system/process.js';
import {isOfTheTerminal, surroundingSocket} from '../../system/terminal-environment.js';
import type {Host, Launch} from '../host.js';
import {tmux, tryTmux} from './command.js';
import {describeKeys} from './detach-keys.js';

/** The data that assets/launch.sh reads: a tagged line for each value, and a `+` line for each further line of it. */
function launchData({store, run, cwd, program, args, environment}: Launch): string {
	const variables = Object.entries(environment).filter(
		([name]) => /^[A-Za-z_]\w*$/.test(name) && !isOfTheTerminal(name),
	);
	const entries = [
		`L${runFile(store, run, 'stderr')}`,
		`D${cwd}`,
		...variables.map(([name, value]) => `E${name}=${value}`),
		...[program, ...args].map(argument => `A${argument}`),
	];
	return `${entries.map(entry => entry.replaceAll('\n', '\n+')).join('\n')}\n.\n`;
}

/** Each run is a tmux session of its own. Options are set on that session alone. */
export const tmuxHost: Host<Extract<Address, {host: 'tmux'}>> = {
	async start(launch) {
		const data = runFile(launch.store, launch.run, 'launch');
		const name = `forkline-${launch.name.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 24)}-${launch.run}`;
		const target = `=${name}:`;
		const command = ['/bin/sh', runtimePath('current', 'assets', 'launch.sh'), data];
		const report = 'forkline #{pane_id} #{pane_pid} #{exit-unattached} #{socket_path}';
		writeWhole(data, launchData(launch));
		const create = () =>
			tmux(
				undefined,
				['new-session', '-d', '-s', name, '-x', '120', '-y', '36', '-P', '-F', report, '--', ...command],
				['set-option', '-t', target, 'destroy-unattached', 'off'],
				['set-option', '-w', '-t', target, 'remain-on-exit', 'off'],
				['set-option', '-w', '-t', target, 'window-size', 'latest'],
			);
		try {
			const said = await create().catch(error => {
				// A server whose last session has just ended turns a new client away as it exits.
				if (/server exited|lost server/.test(String(error))) return create();
				throw error;
			});
			const [, pane = '', pid, exits, socket = ''] = /^forkline (%\d+) (\d+) (\w*) (.+)$/m.exec(said) ?? [];
			if (pane !== '' && exits !== '1' && exits !== 'on')
				return {address: {host: 'tmux', socket, pane}, pid: Number(pid)};
			await tryTmux(undefined, ['kill-session', '-t', target]);
			throw new ForklineError(
				'tmux-unfit',
				pane ? 'tmux has exit-unattached on, so it would end the session once you left it' : `tmux said: ${said}`,
				'set FORKLINE_HOST=background to do without tmux',
			);
		} catch (error) {
			remove(data);
			throw error;
		}
	},

	async attach({socket, pane}, ours) {
		const inside = surroundingSocket() === socket;
		const keys = await describeKeys(socket, pane, inside ? 'switch-client -l' : 'detach-client');
		const options = [
			['set-option', '-t', pane, 'status', 'on'],
			['set-option', '-t', pane, 'status-format[0]', ` Back to Forkline: ${keys.replace(/[#%]/g, '$&$&')}`],
			// When Claude exits, a client that came from another tmux session returns there.
			['set-option', '-t', pane, 'detach-on-destroy', inside ? 'off' : 'on'],
		];
		const focus = [
			['select-window', '-t', pane],
			['select-pane', '-t', pane],
		];
		await tmux(socket, ...(ours ? options : []), ...(inside ? [['switch-client', '-t', pane]] : focus));
		if (inside) return {wayBack: keys};
		const args = ['-u', '-S', socket, 'attach-session', '-t', pane];
		return {wayBack: keys, command: {program: 'tmux', args, env: {...process.env, TMUX: undefined}}};
	},

	preview: ({socket, pane}) => tmux(socket, ['capture-pane', '-p', '-e', '-t', pane]),

	async stop(_address, process) {
		if (process) signal(process, 'SIGTERM');
	},
};
