import {join} from 'node:path';
import type {Machine} from '../../store/machines.js';
import {makeFolder} from '../../system/files.js';
import type {TerminalCommand} from '../../system/foreground.js';
import {stateHome} from '../../system/home.js';

type Destination = Pick<Machine, 'destination'>;

function sharedOptions(): string[] {
	const folder = join(stateHome(), 'ssh');
	makeFolder(folder);
	const options = ['StrictHostKeyChecking=yes', 'ControlMaster=auto', 'ControlPersist=60', `ControlPath=${folder}/%C`];
	return options.flatMap(option => ['-o', option]);
}

/** The far shell reads this line, so `words` are Forkline's own. A login shell has the user's PATH. */
const farCommand = (...words: string[]) => `exec "$SHELL" -l -c 'exec forkline ${words.join(' ')}'`;

/** Starts the far side of a link. It never asks for a password. */
export const linkCommand = ({destination}: Destination) => ({
	program: 'ssh',
	args: [...sharedOptions(), '-o', 'BatchMode=yes', '-T', '--', destination, farCommand('serve')],
});

/** Runs, on the user's terminal, what the far side has put by under a ticket. */
export function terminalCommand({destination}: Destination, ticket: string): TerminalCommand {
	if (!/^\w+$/.test(ticket)) throw new Error('a ticket holds only letters and digits');
	return {program: 'ssh', args: [...sharedOptions(), '-t', '--', destination, farCommand('serve', ticket)]};
}
