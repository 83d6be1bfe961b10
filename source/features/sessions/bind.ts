// Ties the process that a hook runs in to a session of the journal.

import type {Agent} from '../../agents/agent.js';
import type {HookEvent} from '../../agents/hooks.js';
import {storedName} from '../../agents/registry.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../../model/journal.js';
import {failQueued} from '../../model/messages/message-log.js';
import {type Address, addressSchema} from '../../model/sessions/facts.js';
import {type RunStatus, writeRunStatus} from '../../model/sessions/run-status.js';
import {type Session, sessionOfProcess, sessionOfRun} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {findProcess, isAlive, isSameProcess, type Process} from '../../system/process.js';
import {surroundingSocket, terminalVariables} from '../../system/terminal-environment.js';
import {type Caller, findCaller} from '../../tracker/caller.js';
import {identify, type ProcessSighting} from '../../tracker/identify.js';
import {recordSurroundings} from '../../tracker/record-account.js';
import {readLeftTurn} from '../../tracker/turns.js';

function findOwnAddress({job}: HookEvent): Address | undefined {
	if (job) return addressSchema.safeParse({host: 'background', job}).data;
	return addressSchema.safeParse({host: 'tmux', socket: surroundingSocket(), pane: process.env.TMUX_PANE}).data;
}

/** A session may start another agent, which inherits the variable that names the run. */
function findLaunched(journal: Journal, agent: Agent, run: string | undefined): Session | undefined {
	if (run === undefined) return undefined;
	const session =
		sessionOfRun(journal, run) ?? Object.values(journal.sessions).findLast(({ended}) => ended?.run === run);
	return session?.agent === storedName(agent) ? session : undefined;
}

/** How the process came to this conversation. If the hook of its start was missed, the transcript may tell. */
async function findSwitch(agent: Agent, event: HookEvent) {
	if (event.kind !== 'started') return (await agent.transcripts?.())?.findSwitch(event.conversation);
	return event.cause === 'clear' || event.cause === 'branch' ? event.cause : undefined;
}

async function sight(
	journal: Journal,
	caller: Caller,
	process: Process,
	agent: Agent,
	event: HookEvent,
): Promise<ProcessSighting> {
	const isKnown = sessionOfProcess(journal, process) !== undefined;
	return {
		agent: storedName(agent),
		process,
		conversation: event.conversation,
		cwd: event.cwd,
		title: event.title,
		address: findOwnAddress(event),
		hooked: true,
		launched: findLaunched(journal, agent, caller.launchRun),
		origin: event.job && !isKnown ? (await agent.processes?.())?.findOrigin(event.job) : undefined,
		switchedBy: isKnown ? await findSwitch(agent, event) : undefined,
	};
}

/** The first line that a session is still owed. */
function findExpectedLine(journal: Journal, session: Session | undefined): RunStatus['expects'] {
	const handoff = getHandoff(journal, session?.handoff);
	if (!session || !handoff || handoff.receipts[session.id]) return undefined;
	return {handoff: handoff.id, line: firstLine(handoff)};
}

/** The background host starts a killed session again, so its run may never be seen to end. */
async function readRestartedTurn(
	project: Project,
	journal: Journal,
	id: string,
	{origin}: ProcessSighting,
): Promise<Fact[]> {
	const session = journal.sessions[id];
	const earlier = session?.run?.bound ? session.run.process : undefined;
	return session && earlier && !origin && !isAlive(earlier) ? readLeftTurn(project, session) : [];
}

/** Records which session the calling process holds now, and makes its status file anew. */
export async function bindConversation(caller: Caller, agent: Agent, event: HookEvent): Promise<RunStatus | undefined> {
	const {project} = caller;
	const process = findProcess(caller.pid);
	if (!process) return undefined;

	return changeJournal(project, async journal => {
		// An agent may run the hook of its start beside that of its first prompt, which must not be undone.
		const bound = agent.processes ? undefined : findCaller(project.root, caller.pid).status;
		if (isSameProcess(bound?.process, process) && bound?.conversation === event.conversation.id) return bound;

		const sighting = await sight(journal, caller, process, agent, event);
		const {session: id, run, facts} = identify(journal, sighting);
		record(project, ...(await readRestartedTurn(project, journal, id, sighting)), ...facts);
		if (!run) return undefined;
		await recordSurroundings(project, journal, sighting, {isCaller: true});
		// The pid was used again, or the background host restarted the run. What was queued was for the dead process.
		const earlier = sessionOfRun(journal, run)?.run;
		if (earlier?.bound && earlier.process && !isAlive(earlier.process) && !sighting.origin)
			await failQueued(project, run);
		const inBackground = sighting.address?.host === 'background';
		if (inBackground) (await agent.host?.())?.onStarted?.(project.store, run);

		const session = readJournal(project).sessions[id];
		return writeRunStatus(project.store, {
			v: 1,
			at: 0,
			run,
			session: id,
			conversation: event.conversation.id,
			process,
			status: event.kind === 'started' && event.isPrompted ? 'working' : 'idle',
			prompted: Boolean(session?.prompted),
			nudged: session?.nudged,
			// In the background these would be those of whatever terminal started the host.
			terminal: inBackground ? {} : terminalVariables(),
			expects: findExpectedLine(journal, session),
		});
	});
}
