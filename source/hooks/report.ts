// Turns a hook's event into status, facts and receipts.
// Most events need the run's status file alone, so whatever reads the journal is imported where it is used.

import type {Agent} from '../agents/agent.js';
import type {HookEvent, HookEventOf, HookReply} from '../agents/hooks.js';
import {bellPath, isFlagUp, ring} from '../model/messages/inbox.js';
import {changeRunStatus, type RunStatus, setLeaving, writeRunStatus} from '../model/sessions/run-status.js';
import {isLaunchedRun} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {contextBudget} from '../store/settings.js';
import {attempt} from '../system/files.js';
import type {Caller} from '../tracker/caller.js';

async function findNoteNotice(project: Project, status: RunStatus, {cause}: HookEventOf<'started'>) {
	const isFresh = cause === 'startup' || cause === 'clear' || cause === 'compact';
	// A receiver has a handoff of its own to start from.
	if (status.expects || !isFresh) return undefined;
	const {readJournal} = await import('../model/journal.js');
	const {isUnread, notesFor, startNotice} = await import('../tracker/notes.js');
	const journal = readJournal(project);
	const session = journal.sessions[status.session];
	return session && notesFor(journal, session).some(isUnread) ? startNotice : undefined;
}

function watchBell({store}: Project, agent: Agent, run: string): HookReply {
	if (!agent.doorbell) return {};
	// This also makes the bell's file, which must exist to be watched.
	ring(store, run);
	return {watch: bellPath(store, run)};
}

async function reportStart(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'started'>) {
	const context = agent.hasTools ? await findNoteNotice(project, status, event) : undefined;
	if (context) writeRunStatus(project.store, {...status, noticedAt: Date.now()});
	return {...watchBell(project, agent, status.run), context};
}

async function reportPrompt(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'prompted'>) {
	const reply = await (await import('./prompt.js')).reportPrompt(project, agent, status, event);
	// A session that was started elsewhere may want the user before anyone has listed it.
	if (!status.prompted && !reply.block && !reply.notice && !isLaunchedRun(status.run))
		await (await import('../features/sessions/auto-name.js')).nameByPrompt(project, status.session, event.prompt);
	return reply;
}

async function findNudge(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'stopped'>) {
	const hasHadLastNudge = status.nudged === 2;
	const budget = status.nudging || hasHadLastNudge ? undefined : attempt(contextBudget);
	if (!budget || (budget.share && !event.window)) return undefined;
	const {nudgePastBudget} = await import('../features/autoclear/budget.js');
	return nudgePastBudget(project, agent, status, event, budget);
}

const noWindowNotice =
	'Forkline: contextBudget cannot fire, because it is a share of the window and this session does not give the size of that. Set it in tokens, such as `forkline config set contextBudget 50k`.';

/** A budget that cannot be worked out is said to be so, once. */
function findBudgetNotice(status: RunStatus, {window}: HookEventOf<'stopped'>): string | undefined {
	if (window || status.toldOfNoWindow) return undefined;
	return attempt(contextBudget)?.share ? noWindowNotice : undefined;
}

async function reportStop(project: Project, agent: Agent, before: RunStatus, event: HookEventOf<'stopped'>) {
	const notice = findBudgetNotice(before, event);
	const status = {...before, background: event.background, ...(notice && {toldOfNoWindow: true})};
	const nudge = await findNudge(project, agent, status, event);
	// A nudge makes the turn go on.
	if (nudge) changeRunStatus(project.store, status, {status: 'working', nudged: nudge.level, nudging: true});
	else changeRunStatus(project.store, status, {status: 'idle', stoppedAt: Date.now(), nudging: undefined});
	return {context: nudge?.context, notice};
}

/** For an agent with no hook in the background, this one takes the messages, and records the turn's end. */
async function reportStopAlone(project: Project, agent: Agent, before: RunStatus, event: HookEventOf<'stopped'>) {
	if (event.reply && agent.takesMessagesAtTurnEnd && isFlagUp(project.store, before.run)) {
		const goOn = await (await import('./prompt.js')).handOverMessages(project, before, event);
		if (goOn) return {goOn};
	}
	await (await import('./turn-end.js')).endTurn(project, agent, before, event);
	// After a turn with no reply, that has been done.
	if (event.reply) (await import('../store/workers.js')).settleAttentionLater(project, before.session);
	return {};
}

/** The turn has gone on past its dialog, or the user has interrupted it. */
async function reportChange(project: Project, before: RunStatus, change: Parameters<typeof changeRunStatus>[2]) {
	changeRunStatus(project.store, before, change);
	const {isAnnounced} = await import('../model/sessions/announced.js');
	if (isAnnounced(before.session)) (await import('../store/workers.js')).settleAttentionLater(project, before.session);
	return {};
}

function reportRequest({store}: Project, status: RunStatus, {waitingFor}: HookEventOf<'request'>): HookReply {
	const askedAt = status.status === 'waiting' ? status.askedAt : Date.now();
	changeRunStatus(store, status, {status: 'waiting', waitingFor, askedAt});
	return {};
}

async function reportEnd(
	project: Project,
	{session, process}: RunStatus,
	by: 'user' | 'lost',
	job?: string,
): Promise<HookReply> {
	const {isAnnounced} = await import('../model/sessions/announced.js');
	const {endOwnRun} = await import('../tracker/runs.js');
	const {settleAttentionLater} = await import('../store/workers.js');
	await endOwnRun(project, process, {by});
	// After a signal, whoever stopped it does the rest, unless that was the agent's own host.
	if (by === 'user' || job || isAnnounced(session)) settleAttentionLater(project, session);
	return {};
}

/** A session that has had no prompt has no status yet, and is known by its launch. */
async function reportLeaving({project, status, launchRun}: Caller): Promise<HookReply> {
	const run = status?.run ?? launchRun;
	if (run) setLeaving(project.store, run, true);
	if (status) (await import('../store/workers.js')).settleAttentionLater(project, status.session);
	return {};
}

/** The status of the conversation that the event is of. It is made anew if the process has moved to another. */
async function findStatus(caller: Caller, agent: Agent, event: HookEvent): Promise<RunStatus | undefined> {
	const {status, pid} = caller;
	const isKnown = status?.process.pid === pid && status.conversation === event.conversation.id;
	const isStarting = event.kind === 'started' && event.cause !== 'compact';
	if (isKnown && !isStarting) return status;
	if (event.kind === 'ended') return undefined;
	// A conversation that the process has left may finish its turn out of sight.
	const isLeft = !agent.processes && status?.process.pid === pid && !isStarting && event.kind !== 'prompted';
	if (isLeft) return undefined;
	const role = (await agent.processes?.())?.findRole(pid);
	if (role === 'helper' || (role === 'spare' && event.kind !== 'prompted')) return undefined;
	const {bindConversation} = await import('../features/sessions/bind.js');
	return bindConversation(caller, agent, event);
}

export async function report(caller: Caller, agent: Agent, event: HookEvent): Promise<HookReply> {
	const {project} = caller;
	if (event.kind === 'leaving') return reportLeaving(caller);
	if (event.kind === 'prompted' && event.sender) {
		const refusal = (await import('./replay.js')).refuseReplay(caller, event.prompt, event.sender);
		if (refusal) return refusal;
	}
	const status = await findStatus(caller, agent, event);
	// A spare process must watch its bell from its start, for when it becomes a session.
	if (!status) return event.kind === 'started' ? watchBell(project, agent, caller.run) : {};
	switch (event.kind) {
		case 'started':
			return reportStart(project, agent, status, event);
		case 'prompted':
			return reportPrompt(project, agent, status, event);
		case 'stopped':
			return (agent.doorbell ? reportStop : reportStopAlone)(project, agent, status, event);
		case 'went-on':
			return status.status === 'waiting' ? reportChange(project, status, {status: 'working'}) : {};
		case 'interrupted':
			return reportChange(project, status, {status: 'idle', isInterrupted: true});
		case 'changed-folder':
			// Any other hook on this event replaces the list of watched files.
			return watchBell(project, agent, status.run);
		case 'request':
			return reportRequest(project, status, event);
		case 'failed':
			await (await import('./turn-end.js')).reportFailure(project, status, event);
			if (agent.screen) (await import('../store/workers.js')).settleAttentionLater(project, status.session);
			return {};
		case 'ended':
			if (event.by === 'switch') return {};
			return reportEnd(project, status, event.by, event.job);
		default:
			return {};
	}
}
