// What another machine's Forkline runs here through ssh: the remote end of a link, or a terminal that it has a ticket for.

import {homedir} from 'node:os';
import * as z from 'zod/mini';
import {version} from '../build.js';
import {type Failure, ForklineError, toFailure, usageError} from '../errors.js';
import {startEditing} from '../features/fork/edit.js';
import {attachAtPrompt} from '../features/sessions/attach.js';
import {holdToCaller} from '../features/sessions/caller-powers.js';
import {shellCommand} from '../features/sessions/shell.js';
import {holdTo, readPowers} from '../model/sessions/powers.js';
import {type Caller, type Listener, makeContext, type Origin, type Remotes} from '../operation.js';
import {findOperation} from '../operations.js';
import {type Progress, trackCalls} from '../remote/calls.js';
import type {Opened} from '../remote/connection.js';
import {
	beat,
	greeting,
	longestMessage,
	notUnderstood,
	protocol,
	type Request,
	requestSchema,
	splitLines,
} from '../remote/protocol.js';
import {describeTerminal, type Ticket, takeTicket, toOuterKeys} from '../remote/terminal.js';
import {ownIdentity} from '../store/machines.js';
import {openProject, type Project} from '../store/project.js';
import {attempt, tryStat} from '../system/files.js';
import {runInForeground, type TerminalCommand, withRawTerminal} from '../system/foreground.js';
import {resolveTypedPath} from '../system/home.js';
import {actFor, isUser, whoIsCalling} from '../tracker/who-is-calling.js';
import {withProject} from './shell.js';

const refusal = (cause: string) =>
	new ForklineError(notUnderstood, cause, 'install the same Forkline on both machines');

const send = (line: string) => void process.stdout.write(`${line}\n`);

function encodeReply(id: number, reply: Progress | {error: Failure}): string {
	const line = JSON.stringify({id, ...reply});
	if (Buffer.byteLength(line) <= longestMessage) return line;
	const cause = 'the answer is larger than the 16 MB that can be sent to another machine';
	return encodeReply(id, {error: toFailure(new ForklineError('too-large', cause, 'look at it on that machine'))});
}

async function refuseToGoOn(): Promise<never> {
	throw usageError('what one machine asks of another goes no further', 'run the command on that machine');
}

const noRemotes: Remotes = {connect: refuseToGoOn, call: refuseToGoOn};

/** It takes requests as long as its standard input is open, and then finishes what it has begun. */
function serveLink(): void {
	const calls = trackCalls();
	let opened: {project: Project | undefined; caller: Caller} | undefined;

	async function open({path, from, caller}: Extract<Request, {method: 'open'}>): Promise<Omit<Opened, 'shell'>> {
		const folder = resolveTypedPath(homedir(), path);
		const project = tryStat(folder)?.isDirectory() ? openProject(folder) : undefined;
		if (project) process.chdir(project.root);
		// What is claimed over the link never frees an agent of this machine.
		if (!isUser(whoIsCalling()) && !opened) await holdToCaller();
		if (caller.powers && !readPowers()) holdTo(caller.powers);
		actFor({kind: caller.isAgent ? 'session' : 'shell'});
		opened ??= {project, caller: {via: caller.via, peer: from}};
		return {protocol, version, root: project?.root ?? null, machine: await ownIdentity(), now: Date.now()};
	}

	async function perform(request: Extract<Request, {method: 'call'}>, listener: Listener<unknown>): Promise<unknown> {
		if (!opened) throw refusal('the link has not been opened');
		const asked = await findOperation(request.operation, 'remote');
		if (!asked) throw refusal('there is no such operation for another machine');
		const input = asked.input.safeParse(request.input);
		if (!input.success) throw refusal('the input does not fit the operation');
		const {project, caller} = opened;
		const origin: Origin = {
			get project() {
				if (project) return project;
				throw refusal('no project has been opened');
			},
			folder: process.cwd(),
			caller: {...caller, request: request.request},
			remotes: noRemotes,
		};
		const context = makeContext(origin, listener);
		if (asked.effect === 'starts' && !readPowers()) await holdToCaller();
		const run = () => asked.run(context, input.data);
		return caller.via === 'shell' && asked.offeredTo.includes('shell') ? withProject(context, run) : run();
	}

	async function answer(given: unknown): Promise<Progress> {
		const opening = z.object({method: z.literal('open'), protocol: z.int()}).safeParse(given).data;
		if (opening && opening.protocol !== protocol) return {result: {protocol, version}};
		const request = requestSchema.safeParse(given).data;
		if (!request) throw refusal('the request cannot be read');
		if (request.method === 'open') return {result: await open(request)};
		if (request.method === 'call') return calls.start(request.call, listener => perform(request, listener));
		return calls[request.method](request.call);
	}

	function onLine(line: string): void {
		const given = attempt((): unknown => JSON.parse(line));
		const id = z.object({id: z.int()}).safeParse(given).data?.id;
		if (id === undefined) return;
		answer(given)
			.then(reply => encodeReply(id, reply))
			.catch(error => encodeReply(id, {error: toFailure(error)}))
			.then(send);
	}

	const timer = setInterval(send, beat, '');
	const stopReading = () => void process.stdin.destroy();
	// What was begun is finished, even if nobody is left to hear of it.
	process.on('SIGHUP', stopReading);
	process.stderr.on('error', () => undefined);
	process.stdout.on('error', stopReading);
	send(`\n${greeting}`);
	process.stdin.on('data', splitLines({longest: () => longestMessage, onLine, onTooLong: stopReading}));
	process.stdin.on('error', stopReading).on('close', () => {
		clearInterval(timer);
		calls.stopAll();
	});
}

async function findCommand({root, request, terminal}: Ticket): Promise<TerminalCommand | undefined> {
	const project = openProject(root);
	if (request.kind === 'edit') return startEditing(project, request.handoff).command;
	if (request.kind === 'shell') return shellCommand(request.folder);
	// Keys that were typed while ssh started have come here, so only this side can drop them.
	return (await attachAtPrompt(project, request.session, toOuterKeys(terminal))).command;
}

async function showTerminal(name: string): Promise<void> {
	const ticket = takeTicket(name);
	await describeTerminal(ticket.terminal);
	async function show(): Promise<void> {
		const command = await findCommand(ticket);
		// These keys are for the program that has the terminal.
		for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => undefined);
		if (command && !runInForeground(command)) process.exitCode = 1;
	}
	await (ticket.request.kind === 'attach' ? withRawTerminal(show) : show());
}

/** A session outlives the link, and must not take these for its own. No agent is forwarded, so its socket is local. */
const linkVariables = ['SSH_CLIENT', 'SSH_CONNECTION', 'SSH_TTY', 'SSH_ORIGINAL_COMMAND', 'SSH_USER_AUTH'];

export async function serve(ticket: string | undefined): Promise<void> {
	if (ticket !== undefined) return showTerminal(ticket);
	for (const name of linkVariables) delete process.env[name];
	serveLink();
}
