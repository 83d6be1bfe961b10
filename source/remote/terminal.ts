// A terminal on another machine. That machine keeps what was asked for under a ticket, which a second ssh hands in.
// A ticket holds no command or environment, and nothing that the other machine sends is run here.

import {randomBytes} from 'node:crypto';
import {unlinkSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {readGivenKeys} from '../hosts/tmux/keys.js';
import {readPane} from '../hosts/tmux/server.js';
import type {Origin} from '../operation.js';
import type {Machine} from '../store/machines.js';
import type {Project} from '../store/project.js';
import {readSettings} from '../store/settings.js';
import {attempt, listFolder, readJson, remove, tryStat, writeWhole} from '../system/files.js';
import type {TerminalCommand} from '../system/foreground.js';
import {stateHome} from '../system/home.js';
import {run} from '../system/run.js';
import {hasTrueColour, surroundingSocket} from '../system/terminal-environment.js';
import {isWithin, minute} from '../text/time.js';
import {sshCommand} from './ssh.js';
import {inUserShell} from './user-shell.js';

const word = z.string().check(z.maxLength(4096));

const terminalRequestSchema = z.discriminatedUnion('kind', [
	z.object({kind: z.literal('attach'), session: word}),
	z.object({kind: z.literal('shell'), folder: word}),
	z.object({kind: z.literal('edit'), handoff: word}),
]);

const binding = z.object({table: word, key: word, command: word, line: word});

/** The user's terminal. `outerKeys` are those of a tmux around it, which sees each key before the other machine does. */
export const terminalSchema = z.object({
	hasTrueColour: z.boolean(),
	/** The `keys` setting of the machine that has the keyboard. */
	keys: z.optional(z.record(word, z.union([word, z.array(word)]))),
	outerKeys: z.optional(
		z.object({prefix: word, prefix2: word, 'key-table': word, bindings: z.array(binding).check(z.maxLength(5000))}),
	),
});
export type UserTerminal = z.infer<typeof terminalSchema>;

const ticketPattern = /^[0-9a-f]{32}$/;

export const ticketName = z.string().check(z.regex(ticketPattern));

const lifetime = 2 * minute;

const ticketSchema = z.object({
	v: z.literal(1),
	at: z.number(),
	root: z.string(),
	request: terminalRequestSchema,
	terminal: terminalSchema,
});

export type Ticket = z.infer<typeof ticketSchema>;

const ticketsFolder = () => join(stateHome(), 'tickets');

export const toOuterKeys = ({outerKeys, keys}: UserTerminal) => ({tmux: outerKeys, setting: keys});

function dropOldTickets(): void {
	const paths = listFolder(ticketsFolder()).map(name => join(ticketsFolder(), name));
	for (const path of paths) if (Date.now() - (tryStat(path)?.mtimeMs ?? 0) > 2 * lifetime) remove(path);
}

export function issueTicket({root}: Project, request: Ticket['request'], terminal: UserTerminal): string {
	const ticket = randomBytes(16).toString('hex');
	dropOldTickets();
	const stored: Ticket = {v: 1, at: Date.now(), root, request, terminal};
	writeWhole(join(ticketsFolder(), ticket), JSON.stringify(stored));
	return ticket;
}

/** Of two processes with one ticket, only one can remove its file. */
export function takeTicket(name: string): Ticket {
	const path = join(ticketsFolder(), name);
	const ticket = ticketPattern.test(name) ? readJson(path, ticketSchema) : undefined;
	const isTaken = ticket && attempt(() => unlinkSync(path) === undefined);
	if (isTaken && isWithin(lifetime, ticket.at, Date.now())) return ticket;
	throw new ForklineError('not-found', 'this ticket has been used, or is too old', 'ask for the terminal again');
}

/** tmux and editors refuse a terminal that this machine has no description of, which is so for many new ones. */
export async function describeTerminal({hasTrueColour}: UserTerminal): Promise<void> {
	const {TERM} = process.env;
	const lookUp = TERM ? await run('infocmp', ['--', TERM], {action: 'look up the terminal'}) : undefined;
	if (!lookUp || (!lookUp.ok && lookUp.kind === 'failed')) process.env.TERM = 'xterm-256color';
	if (hasTrueColour) process.env.COLORTERM = 'truecolor';
}

/** Only which keys a tmux takes is sent, and not the user's commands for them. */
async function readOuterKeys(): Promise<UserTerminal['outerKeys']> {
	const socket = surroundingSocket();
	const facts = socket ? await readPane(socket).catch(() => undefined) : undefined;
	if (!facts) return undefined;
	const bindings = facts.bindings
		.filter(({table}) => ['root', 'prefix', facts['key-table']].includes(table))
		.map(({table, key, command}) => ({table, key, command: command === 'send-prefix' ? command : '', line: ''}));
	return {prefix: facts.prefix, prefix2: facts.prefix2, 'key-table': facts['key-table'], bindings};
}

export async function describeUserTerminal(isForAttach = false): Promise<UserTerminal> {
	const {keys} = readSettings();
	// A mistake in the setting is to be mended on this machine.
	if (isForAttach) readGivenKeys(keys);
	return {hasTrueColour: hasTrueColour(), outerKeys: isForAttach ? await readOuterKeys() : undefined, keys};
}

/** The caller runs it in the user's terminal, at once. */
export async function handInTicket({remotes}: Origin, machine: Machine, ticket: string): Promise<TerminalCommand> {
	const {shell} = await remotes.connect(machine);
	const line = inUserShell(shell, `forkline serve ${ticket}`, {tty: true});
	return {...(await sshCommand(machine.destination, line, {tty: true})), drawsAtOnce: true, mayBeCutOff: true};
}
