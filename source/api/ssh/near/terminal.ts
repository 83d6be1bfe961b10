// Nothing that a far side sends is run here. It keeps the request under a ticket, which a second ssh hands in.
import * as z from 'zod/mini';
import {readGivenKeys} from '../../../hosts/tmux/keys.js';
import {readPane} from '../../../hosts/tmux/server.js';
import type {Machine} from '../../../store/machines.js';
import {readSettings} from '../../../store/settings.js';
import type {TerminalCommand} from '../../../system/foreground.js';
import {hasTrueColour, surroundingSocket} from '../../../system/terminal-environment.js';
import {flag, id, line} from '../results/fields.js';
import {type NearTerminal, type TerminalRequest, ticketPattern} from '../terminal-request.js';
import {type Connection, workingShell} from './connection.js';
import {sshCommand} from './ssh-command.js';
import {inUserShell} from './user-shell.js';

const issuedSchema = z.object({
	ticket: z.string().check(z.regex(ticketPattern)),
	/** For an attach: the session's id, the keys that lead back, and what the user would have to set there. */
	session: z.optional(id),
	wayBack: z.optional(line),
	advice: z.optional(line),
	/** For an editor: what `finishEditing` has to be told. */
	isTemplate: z.optional(flag),
});
export type Issued = z.infer<typeof issuedSchema>;

export type FarTerminal = Omit<Issued, 'ticket'> & {command: TerminalCommand};

/** Only which keys a tmux takes is sent, and not the user's commands for them. */
async function readOuterKeys(): Promise<NearTerminal['outerKeys']> {
	const socket = surroundingSocket();
	const facts = socket ? await readPane(socket).catch(() => undefined) : undefined;
	if (!facts) return undefined;
	const bindings = facts.bindings
		.filter(({table}) => ['root', 'prefix', facts['key-table']].includes(table))
		.map(({table, key, command}) => ({table, key, command: command === 'send-prefix' ? command : '', line: ''}));
	return {prefix: facts.prefix, prefix2: facts.prefix2, 'key-table': facts['key-table'], bindings};
}

export async function openTerminal(machine: Machine, ask: Connection['ask'], request: TerminalRequest) {
	const outerKeys = request.kind === 'attach' ? await readOuterKeys() : undefined;
	const {keys} = readSettings();
	// A mistake in the setting is to be mended on this machine.
	if (request.kind === 'attach') readGivenKeys(keys);
	const terminal = {hasTrueColour: hasTrueColour(), outerKeys, keys};
	const {ticket, ...told} = await ask({method: 'ticket', request, terminal}, issuedSchema);
	const farCommand = inUserShell(workingShell(machine), `forkline serve ${ticket}`, {tty: true});
	const command = await sshCommand(machine.destination, farCommand, {tty: true});
	const advice = told.advice && `On ${machine.name}: ${told.advice}`;
	return {...told, advice, command: {...command, drawsAtOnce: true, mayBeCutOff: true}} satisfies FarTerminal;
}
