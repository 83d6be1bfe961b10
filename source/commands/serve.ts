import type {Command} from 'commander';
import {runInForeground} from '../system/foreground.js';
import {withRawTerminal} from './shared/terminal.js';

/** A session outlives the link, and must not take these for its own. No agent is forwarded, so its socket is local. */
const linkVariables = ['SSH_CLIENT', 'SSH_CONNECTION', 'SSH_TTY', 'SSH_ORIGINAL_COMMAND', 'SSH_USER_AUTH'];

async function showTerminal(name: string): Promise<void> {
	const {takeTicket, findCommand} = await import('../api/ssh/far/tickets.js');
	const ticket = takeTicket(name);
	async function show(): Promise<void> {
		const command = await findCommand(ticket);
		// These keys are for the program that has the terminal.
		for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => undefined);
		if (command && !runInForeground(command)) process.exitCode = 1;
	}
	await (ticket.request.kind === 'attach' ? withRawTerminal(show) : show());
}

/** Not for users: what another machine's Forkline runs here, through ssh. */
export function define(command: Command): void {
	command.argument('[ticket]').action(async (ticket?: string) => {
		if (ticket !== undefined) return showTerminal(ticket);
		for (const name of linkVariables) delete process.env[name];
		(await import('../api/ssh/far/serve.js')).serve();
	});
}
