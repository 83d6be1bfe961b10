import type {Command} from 'commander';
import {usageError} from '../errors.js';

/** Not for users: what the key and the status line of an attached session run. */
export function define(command: Command): void {
	command
		.argument('<action>')
		.argument('<socket>')
		.argument('[client]')
		.action(async (action: string, socket: string, client?: string) => {
			if (action === 'next') return (await import('../features/attention/next.js')).goToNext(socket, client);
			if (action === 'look') return (await import('../features/attention/tell.js')).tellAttached();
			throw usageError(`tmux asked for "${action}"`, 'attach again, which makes its keys anew');
		});
}
