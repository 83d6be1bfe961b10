import {accessSync, constants} from 'node:fs';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {readSessionQuickly} from '../../model/find.js';
import {call, operation} from '../../operation.js';
import {describeUserTerminal, handInTicket, issueTicket, terminalSchema, ticketName} from '../../remote/terminal.js';
import {splitAddress} from '../../store/machines.js';
import {findExecutable} from '../../system/executable.js';
import {tryStat} from '../../system/files.js';
import type {TerminalCommand} from '../../system/foreground.js';
import {printable} from '../../text/printable.js';

/**
 * The folder, the greeting and the shell are arguments, so none of them is read as shell syntax. With job control
 * (`set -m`), this outer shell hands the terminal back even if the user's is killed.
 */
const enterFolder = 'set -m; cd "$1" && printf "\\n%s\\n" "$2" && "$3"; exit';

/** The command that opens the user's shell in a folder, and says how to come back. */
export function shellCommand(folder: string): TerminalCommand {
	if (!tryStat(folder)?.isDirectory()) {
		throw new ForklineError('not-found', `the folder ${folder} is gone`, 'select a session whose folder exists');
	}
	accessSync(folder, constants.X_OK);
	const name = process.env.SHELL || '/bin/sh';
	const shell = findExecutable(name);
	if (!shell)
		throw new ForklineError('not-found', `the shell "${name}" was not found`, 'set SHELL, and start Forkline again');
	const greeting = `A shell in ${printable(folder)}. Type exit to go back to Forkline.`;
	return {program: '/bin/sh', args: ['-c', enterFolder, 'sh', folder, greeting, shell]};
}

export const shellTicket = operation({
	name: 'shellTicket',
	summary: "keep a shell in a session's folder under a ticket",
	input: z.object({session: z.string(), terminal: terminalSchema}),
	output: () => ticketName,
	effect: 'reads',
	offeredTo: ['remote'],
	async run({project}, {session, terminal}) {
		const folder = readSessionQuickly(project, session).cwd;
		// This refuses what could not be opened.
		shellCommand(folder);
		return issueTicket(project, {kind: 'shell', folder}, terminal);
	},
});

export const openShell = operation({
	name: 'openShell',
	summary: "give the command for a shell in a session's folder, or with no session in the project's",
	input: z.object({session: z.optional(z.string())}),
	effect: 'reads',
	offeredTo: ['screen'],
	async run(context, {session}) {
		if (session === undefined) return shellCommand(context.folder);
		const {machine, name} = splitAddress(context.project, session);
		if (!machine) return shellCommand(readSessionQuickly(context.project, name).cwd);
		const ticket = await call(context, machine, shellTicket, {session: name, terminal: await describeUserTerminal()});
		return handInTicket(context, machine, ticket);
	},
});
