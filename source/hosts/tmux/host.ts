import type {Address} from '../../model/sessions/facts.js';
import {signal} from '../../system/process.js';
import type {Host} from '../host.js';
import {tmux} from './command.js';
import {start} from './start.js';
import {checkVersion} from './version.js';

export type Pane = Extract<Address, {host: 'tmux'}>;

/** Each run is a tmux session of its own. Options are set on that session alone. */
export const tmuxHost: Host<Pane> = {
	check: checkVersion,
	start,
	attach: async (...args) => (await import('./attach.js')).attach(...args),
	preview: ({socket, pane}) => tmux(socket, ['capture-pane', '-p', '-e', '-t', pane]),
	/** Only the agent ends. Panes that the user added to its session stay. */
	async stop(_address, process) {
		if (!process) return;
		signal(process, 'SIGTERM');
		// A stopped process acts on no signal until it is continued.
		signal(process, 'SIGCONT');
	},
};
