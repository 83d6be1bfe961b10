// Ties the process that a hook runs in to a session of the journal.
import {basename} from 'node:path';
import type {Agent} from '../../agents/agent.js';
import type {HookEvent} from '../../agents/hook-event.js';
import {storedName} from '../../agents/registry.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../../model/journal.js';
import {failQueued} from '../../model/messages/log.js';
import {type Address, addressSchema} from '../../model/sessions/facts.js';
import {freeName} from '../../model/sessions/names.js';
import {type RunStatus, writeRunStatus} from '../../model/sessions/run-status.js';
import {runOfPid, type Session, sessionOfConversation, sessionOfRun} from '../../model/sessions/session.js';
import {newId} from '../../system/ids.js';
import {findProcess, isAlive, isSameProcess, type Process} from '../../system/process.js';
import {surroundingSocket} from '../../system/terminal-environment.js';
import {terminalVariables} from '../../system/terminal-variables.js';
import {printable} from '../../text/printable.js';
import type {Caller} from '../../tracker/caller.js';

/** A run, and the session that it has held so far, if any. */
type Claim = {run: string; holder?: Session};

function findOwnAddress({job}: HookEvent): Address | undefined {
	if (job) return addressSchema.safeParse({host: 'background', job}).data;
	return addressSchema.safeParse({host: 'tmux', socket: surroundingSocket(), pane: process.env.TMUX_PANE}).data;
}

/** A launch that was given up on may have started after all. */
const findFailedLaunch = (journal: Journal, run: string) =>
	Object.values(journal.sessions).find(({ended}) => ended?.run === run && ended.by === 'failure');

async function claimRun(journal: Journal, {project, run}: Caller, process: Process): Promise<Claim> {
	const holder = sessionOfRun(journal, run);
	const earlier = holder?.run?.bound ? holder.run.process : undefined;
	if (!earlier || isSameProcess(earlier, process)) return {run, holder: holder ?? findFailedLaunch(journal, run)};
	if (isAlive(earlier)) {
		const ownRun = runOfPid(process.pid);
		return {run: ownRun, holder: sessionOfRun(journal, ownRun)};
	}
	// The pid was used again, or the background host restarted the run. What was queued was for the dead process.
	await failQueued(project, run);
	return {run};
}

/** The session that the hook's conversation already is, if the journal has one. */
function findKnownSession(journal: Journal, holder: Session | undefined, {conversation}: HookEvent) {
	if (holder && (!holder.run?.bound || holder.conversations[0]?.id === conversation.id)) return holder;
	const known = sessionOfConversation(journal, conversation.id);
	const isOpenElsewhere = known?.run?.process && isAlive(known.run.process);
	return isOpenElsewhere ? undefined : known;
}

function creationFact(journal: Journal, session: string, agent: Agent, event: HookEvent, holder?: Session): Fact {
	const cause = event.kind === 'started' ? event.cause : undefined;
	const isFork = holder && (cause === 'clear' || cause === 'branch');
	const wantedName = isFork ? holder.name : printable(event.title || basename(event.cwd) || 'session');
	return {
		type: 'session.created',
		session,
		name: freeName(journal, wantedName),
		cwd: holder?.cwd ?? event.cwd,
		args: [...(holder?.args ?? [])],
		agent: storedName(agent),
		source: isFork ? {session: holder.id, via: cause} : undefined,
	};
}

/** The first line that a session is still owed. */
function findExpectedLine(journal: Journal, session: Session | undefined): RunStatus['expects'] {
	const handoff = getHandoff(journal, session?.handoff);
	if (!session || !handoff || handoff.receipts[session.id]) return undefined;
	return {handoff: handoff.id, line: firstLine(handoff)};
}

/** Records which session the calling process holds now, and makes its status file anew. */
export async function bindConversation(caller: Caller, agent: Agent, event: HookEvent): Promise<RunStatus | undefined> {
	const {project} = caller;
	const {conversation, cwd} = event;
	const process = findProcess(caller.pid);
	if (!process) return undefined;
	const address = findOwnAddress(event);
	const inBackground = address?.host === 'background';

	return changeJournal(project, async journal => {
		const {run, holder} = await claimRun(journal, caller, process);
		const known = findKnownSession(journal, holder, event);
		const id = known?.id ?? newId();
		const created = known ? [] : [creationFact(journal, id, agent, event, holder)];
		record(project, ...created, {
			type: 'run.bound',
			session: id,
			run,
			process,
			conversation,
			hooked: true,
			cwd,
			address,
		});
		if (inBackground) (await agent.host?.())?.onStarted?.(project.store, run);

		const session = readJournal(project).sessions[id];
		return writeRunStatus(project.store, {
			v: 1,
			at: 0,
			run,
			session: id,
			conversation: conversation.id,
			process,
			status: 'idle',
			prompted: Boolean(session?.prompted),
			nudged: session?.nudged,
			// In the background these would be those of whatever terminal started the host.
			terminal: inBackground ? {} : terminalVariables(),
			expects: findExpectedLine(journal, session),
		});
	});
}
