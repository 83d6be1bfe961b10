import * as z from 'zod/mini';
import {getAgent, isWatched} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {hint, runStep, step} from '../../hints.js';
import type {Attachment, OuterKeys} from '../../hosts/host.js';
import {qualify} from '../../model/address.js';
import {readAddress, readSession} from '../../model/find.js';
import {type Context, call, operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {
	describeUserTerminal,
	handInTicket,
	issueTicket,
	terminalSchema,
	ticketName,
	toOuterKeys,
} from '../../remote/terminal.js';
import type {Machine} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {withRawTerminal} from '../../system/foreground.js';
import {attachWithoutStrayKeys} from '../../system/typed-ahead.js';
import {loadHost} from '../../tracker/choose-host.js';
import {currentActivity} from '../../tracker/runs.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';
import {type SessionView, sessionView} from '../../tracker/views.js';
import {markSeen} from '../attention/tell.js';
import {adviseGoingTo, lookUpLive, requireRun, sessionArgument} from './look-up.js';
import {captureScreen} from './preview.js';
import {nameSession} from './text.js';

/** The session counts as seen, unless it would take a terminal to show it and the caller has none. */
async function attachSession(
	project: Project,
	query: string,
	{hasTerminal = true, outerKeys}: {hasTerminal?: boolean; outerKeys?: OuterKeys} = {},
): Promise<Attachment & {session: string}> {
	const session = await lookUpLive(project, query);
	const {address, launcher} = requireRun(session, 'there is nothing to attach to');
	if (!address && !launcher) {
		const name = sessionArgument(session);
		throw new ForklineError(
			'elsewhere',
			`"${session.name}" was started outside Forkline, so Forkline cannot show it`,
			hint`${adviseGoingTo(session)}; to move it here, exit it there and ${runStep('resume', {session: name})}`,
		);
	}
	if (!address) throw new ForklineError('starting', `"${session.name}" is still starting`, 'try again in a moment');
	const host = await loadHost(address.host, getAgent(session.agent));
	const attachment = await host.attach(address, launcher !== undefined, outerKeys);
	if (hasTerminal || !attachment.command) await markSeen(project, session.id, address);
	return {...attachment, session: session.id};
}

/** Whether the session is known to wait at its prompt. An agent that reports no status may be showing anything. */
async function isAtPrompt(project: Project, query: string): Promise<boolean> {
	const session = await lookUpLive(project, query);
	// No key can reach an ended session, so its refusal need not wait.
	if (!session.run) return true;
	return isWatched(session) && currentActivity(project, session).status === 'idle';
}

/** Keys that were typed ahead reach the session only if it waits at its prompt. The terminal must be raw. */
export const attachAtPrompt = (project: Project, query: string, outerKeys?: OuterKeys) =>
	attachWithoutStrayKeys({
		// The Enter that asked for this came before the process began.
		askedAt: 0,
		isAtPrompt: () => isAtPrompt(project, query),
		attach: () => attachSession(project, query, {outerKeys}),
		captureScreen: ({session}) => captureScreen(readSession(project, session)),
	});

export const askIfAtPrompt = operation({
	name: 'isAtPrompt',
	summary: 'say whether keys that were typed ahead can answer no dialog',
	input: z.object({session: z.string()}),
	effect: 'reads',
	offeredTo: ['screen'],
	run: ({project}, {session}) => isAtPrompt(project, session),
});

export const attachTicket = operation({
	name: 'attachTicket',
	summary: 'try an attach out, so that a refusal comes over the link, and keep it under a ticket',
	input: z.object({session: z.string(), terminal: terminalSchema}),
	output: () => z.object({ticket: ticketName, view: safe.session, wayBack: safe.line, advice: safe.orNull(safe.line)}),
	effect: 'reads',
	offeredTo: ['remote'],
	async run({project}, {session: query, terminal}) {
		const {session, wayBack, advice} = await attachSession(project, query, {
			hasTerminal: false,
			outerKeys: toOuterKeys(terminal),
		});
		const ticket = issueTicket(project, {kind: 'attach', session}, terminal);
		return {ticket, view: sessionView(project, readSession(project, session)), wayBack, advice: advice ?? null};
	},
});

/** `session` is the address of the session, and the caller runs the `command`, if there is one. */
type Attaching = Attachment & {session: string; view: SessionView};

async function attachRemote(context: Context, machine: Machine, query: string): Promise<Attaching> {
	const asked = {session: query, terminal: await describeUserTerminal(true)};
	const {ticket, view, wayBack, advice} = await call(context, machine, attachTicket, asked);
	const command = await handInTicket(context, machine, ticket);
	return {
		command,
		view,
		wayBack,
		advice: advice ? `On ${machine.name}: ${advice}` : undefined,
		session: qualify(machine.name, view.id),
	};
}

export const attach = operation({
	name: 'attach',
	summary: 'show a session in this terminal',
	input: z.object({session: sessionField()}),
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	async run(context, input): Promise<Attaching> {
		const {project, caller} = context;
		refuseIfShutOut(project);
		const {machine, name} = readAddress(project, input.session);
		if (machine) return attachRemote(context, machine, name);
		// The screen drops stray keys itself.
		const hasTerminal = Boolean(process.stdin.isTTY);
		const isRaw = caller.via === 'shell' && hasTerminal;
		const attachment = await (isRaw ? attachAtPrompt(project, name) : attachSession(project, name, {hasTerminal}));
		return {...attachment, view: sessionView(project, readSession(project, attachment.session))};
	},
	async shell({context, input, run, lendTerminal, print}) {
		const {project, remark} = context;
		async function lend({command, wayBack, advice, view}: Attaching): Promise<void> {
			if (command && !process.stdin.isTTY)
				throw new ForklineError('no-terminal', 'attach needs a terminal', 'run it in one');
			if (advice) remark(advice);
			remark(`To come back: ${wayBack}`);
			if (!command || (await lendTerminal(command))) return;
			const cause = `the session could not be shown${view.machine ? `, or the link to ${view.machine} was lost` : ''}`;
			const listing = hint`run ${step('list', {'--all-machines': false})} to see whether it still runs`;
			throw new ForklineError('attach-failed', cause, listing.on(view.machine));
		}
		// Until ssh has the terminal, ctrl+c can end one that hangs.
		const remote = readAddress(project, input.session).machine && (await run());
		const {command, view} = await withRawTerminal(async () => {
			const attaching = remote ?? (await run());
			await lend(attaching);
			return attaching;
		});
		const {machine} = view;
		const session = machine ? view : sessionView(project, readSession(project, view.id));
		await print(machine ? {session, machine} : {session}, () => nameSession(command ? 'Left' : 'Switched to', session));
	},
});
