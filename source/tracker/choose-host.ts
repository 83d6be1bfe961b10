import type {Agent} from '../agents/agent.js';
import {ForklineError} from '../errors.js';
import type {Host} from '../hosts/host.js';
import {tmuxHost} from '../hosts/tmux/host.js';
import type {Address} from '../model/sessions/facts.js';
import {readSettings} from '../store/settings.js';
import {findExecutable} from '../system/executable.js';

export type HostName = Address['host'];

/** The host of new sessions, by the environment, the settings and what is installed. */
export function chooseHostName(): HostName {
	const name = process.env.FORKLINE_HOST?.trim().toLowerCase() || readSettings().host;
	if (name === 'background') return name;
	if (name !== 'tmux' && name !== 'auto') {
		throw new ForklineError('bad-settings', `FORKLINE_HOST is "${name}"`, 'set it to tmux or background, or unset it');
	}
	if (findExecutable('tmux')) return 'tmux';
	if (name === 'auto') return 'background';
	throw new ForklineError('tmux-missing', 'tmux was not found', 'install it, or set FORKLINE_HOST=background');
}

/** tmux can hold any agent. The background host is the agent's own, if it has one. */
export async function loadHost(name: HostName, agent: Agent): Promise<Host> {
	if (name === 'tmux') return tmuxHost;
	if (agent.host) return agent.host();
	throw new ForklineError(
		'tmux-missing',
		`${agent.name} needs tmux, since background mode is Claude's own`,
		'install tmux, and make it the host',
	);
}
