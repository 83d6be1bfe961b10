// The far side of a terminal. A ticket holds what was asked for, and no command or environment: the process that has
// the terminal works those out.
import {randomBytes} from 'node:crypto';
import {unlinkSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../../errors.js';
import {attachSession} from '../../../features/sessions/attach.js';
import {captureScreen} from '../../../features/sessions/preview.js';
import {readHandoff, readSession} from '../../../model/find.js';
import {openProject, type Project} from '../../../store/project.js';
import {attempt, listFolder, readJson, remove, tryStat, writeWhole} from '../../../system/files.js';
import type {TerminalCommand} from '../../../system/foreground.js';
import {stateHome} from '../../../system/home.js';
import {run} from '../../../system/run.js';
import {attachWithoutStrayKeys} from '../../../system/typed-ahead.js';
import {isWithin, minute} from '../../../text/time.js';
import {runOperation} from '../../operations.js';
import {isAtPrompt} from '../../prompt.js';
import type {Issued} from '../near/terminal.js';
import {
	type NearTerminal,
	type TerminalRequest,
	terminalRequestSchema,
	terminalSchema,
	ticketPattern,
} from '../terminal-request.js';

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

const atRoot = (project: Project) => ({project, folder: project.root});

const toOuterKeys = ({outerKeys, keys}: NearTerminal) => ({tmux: outerKeys, setting: keys});

function dropOldTickets(): void {
	const paths = listFolder(ticketsFolder()).map(name => join(ticketsFolder(), name));
	for (const path of paths) if (Date.now() - (tryStat(path)?.mtimeMs ?? 0) > 2 * lifetime) remove(path);
}

/** Tries the request out, so that a refusal comes over the link. A name is replaced by the id that it has now. */
async function prepare(project: Project, request: TerminalRequest, terminal: NearTerminal) {
	if (request.kind === 'attach') {
		const outerKeys = toOuterKeys(terminal);
		const {session, wayBack, advice} = await attachSession(project, request.session, {hasTerminal: false, outerKeys});
		return {request: {...request, session}, session, wayBack, advice};
	}
	if (request.kind === 'edit') {
		const handoff = readHandoff(project, request.handoff).id;
		const {isTemplate} = await runOperation(atRoot(project), 'startEditing', {handoff});
		return {request: {...request, handoff}, isTemplate};
	}
	await runOperation(atRoot(project), 'prepareShell', request);
	return {request};
}

export async function issueTicket(project: Project, asked: TerminalRequest, terminal: NearTerminal): Promise<Issued> {
	const {request, ...told} = await prepare(project, asked, terminal);
	const ticket = randomBytes(16).toString('hex');
	dropOldTickets();
	const stored: Ticket = {v: 1, at: Date.now(), root: project.root, request, terminal};
	writeWhole(join(ticketsFolder(), ticket), JSON.stringify(stored));
	return {ticket, ...told};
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
async function describeTerminal({hasTrueColour}: NearTerminal): Promise<void> {
	const {TERM} = process.env;
	const lookUp = TERM ? await run('infocmp', ['--', TERM], {action: 'look up the terminal'}) : undefined;
	if (!lookUp || (!lookUp.ok && lookUp.kind === 'failed')) process.env.TERM = 'xterm-256color';
	if (hasTrueColour) process.env.COLORTERM = 'truecolor';
}

/** For an attach, the terminal must be raw. */
export async function findCommand({root, request, terminal}: Ticket): Promise<TerminalCommand | undefined> {
	const project = openProject(root);
	await describeTerminal(terminal);
	if (request.kind === 'shell') return runOperation(atRoot(project), 'prepareShell', request);
	if (request.kind === 'edit') return (await runOperation(atRoot(project), 'startEditing', request)).command;
	// Keys that were typed while ssh started have come here, so only this side can drop them.
	const {command} = await attachWithoutStrayKeys({
		askedAt: 0,
		isAtPrompt: () => isAtPrompt(project, request.session),
		attach: () => attachSession(project, request.session, {outerKeys: toOuterKeys(terminal)}),
		captureScreen: ({session}) => captureScreen(readSession(project, session)),
	});
	return command;
}
