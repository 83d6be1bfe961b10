import {backgroundHost} from '../agents/claude/background-host.js';
import {ForklineError} from '../errors.js';
import type {Host} from '../hosts/host.js';
import {tmuxHost} from '../hosts/tmux/host.js';
import type {Address} from '../model/sessions/facts.js';
import {readSettings} from '../store/settings.js';
import {findExecutable} from '../system/executable.js';

const hosts: Record<Address['host'], Host> = {tmux: tmuxHost, background: backgroundHost};

export const hostAt = (address: Address) => hosts[address.host];

export function chosenHostName(): Address['host'] {
	const name = process.env.FORKLINE_HOST?.trim().toLowerCase() || readSettings().host;
	if (name === 'background') return name;
	if (name !== 'tmux' && name !== 'auto') {
		throw new ForklineError('bad-settings', `FORKLINE_HOST is "${name}"`, 'set it to tmux or background, or unset it');
	}
	if (findExecutable('tmux')) return 'tmux';
	if (name === 'auto') return 'background';
	throw new ForklineError('tmux-missing', 'tmux was not found', 'install it, or set FORKLINE_HOST=background');
}

export const chosenHost = () => hosts[chosenHostName()];
