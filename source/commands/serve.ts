import type {Command} from 'commander';

/** Not for users: what another machine's Forkline runs here, through ssh. */
export function define(command: Command): void {
	command.action(async () => (await import('../api/ssh/serve.js')).serve());
}
