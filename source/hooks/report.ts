// Turns a hook's event into status, facts and receipts.

import {createHash} from 'node:crypto';
import type {Agent} from '../agents/agent.js';
import type {HookEvent, HookEventOf, HookReply} from '../agents/hooks.js';
import {nudgePastBudget} from '../features/context/budget.js';
import {restoreAlone, restoreLate} from '../features/context/restore.js';
import {nameByPrompt} from '../features/sessions/auto-name.js';
import {bindConversation} from '../features/sessions/bind.js';
import {readJournal} from '../model/journal.js';
import {bellPath, isFlagUp, ring} from '../model/messages/inbox.js';
import {isAnnounced} from '../model/sessions/announced.js';
import {changeRunStatus, type RunStatus, runFile, setLeaving, writeRunStatus} from '../model/sessions/run-status.js';
import {isLaunchedRun} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {contextBudget, whenFull} from '../store/settings.js';
import {settleAttentionLater} from '../store/workers.js';
import {attempt, readText, remove, tryStat, writeWhole} from '../system/files.js';
import type {Caller} from '../tracker/caller.js';
import {isUnread, notesFor, startNotice} from '../tracker/notes.js';
import {endOwnRun} from '../tracker/runs.js';
import {handOverMessages, reportPrompt} from './prompt.js';
import {endTurn, reportFailure} from './turn-end.js';

const block = "Forkline held back this session's first prompt, which the restart would have sent a second time.";

/** Refuses a run's first prompt once in each later process. After that, it is the user who sends it. */
function refuseReplay(caller: Caller, prompt: string, sender: number): HookReply | undefined {
	const path = runFile(caller.project.store, caller.status?.run ?? caller.launchRun ?? caller.run, 'first-prompt');
	const hash = createHash('sha256').update(prompt).digest('hex');
	const [firstHash, lastSender] = readText(path)?.split(' ') ?? [];
	const isReplay = firstHash === hash && Number(lastSender) !== sender;
	if (isReplay || !firstHash) writeWhole(path, `${hash} ${sender}`);
	return isReplay ? {block} : undefined;
}

function findNoteNotice(project: Project, status: RunStatus, {cause}: HookEventOf<'started'>) {
	const isFresh = cause === 'startup' || cause === 'clear' || cause === 'compact';
	// A receiver has a handoff of its own to start from.
	if (status.expects || !isFresh) return undefined;
	const journal = readJournal(project);
	const session = journal.sessions[status.session];
	return session && notesFor(journal, session).some(isUnread) ? startNotice : undefined;
}

async function watchFiles({store}: Project, agent: Agent, run: string): Promise<HookReply> {
	if (!agent.doorbell) return {};
	// This also makes the bell's file, which must exist to be watched.
	ring(store, run);
	const orders = (await agent.mod?.())?.prepare(store, run);
	return {watch: [bellPath(store, run), ...(orders ? [orders] : [])]};
}

async function reportStart(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'started'>) {
	const context = agent.hasTools ? findNoteNotice(project, status, event) : undefined;
	if (context) writeRunStatus(project.store, {...status, noticedAt: Date.now()});
	const isOwed = event.cause === 'compact' && !(await agent.compaction?.())?.ownHooks;
	return {
		...(await watchFiles(project, agent, status.run)),
		context: isOwed ? await restoreAlone(project, status) : context,
	};
}

/** What a worker has left to be said to the user. */
function takeNotice({store}: Project, {run}: RunStatus): string | undefined {
	const path = runFile(store, run, 'notice');
	const notice = tryStat(path) && readText(path);
	if (notice) remove(path);
	return notice;
}

async function reportAndName(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'prompted'>) {
	const reply = await reportPrompt(project, agent, status, event);
	// A session that was started elsewhere may want the user before anyone has listed it.
	if (!status.prompted && !reply.block && !reply.notice && !isLaunchedRun(status.run))
		await nameByPrompt(project, status.session, event.prompt);
	if (reply.block) return reply;
	const notice = [reply.notice, takeNotice(project, status)].filter(Boolean).join('\n');
	return {notice: notice || undefined, context: reply.context ?? (await restoreLate(project, agent, status))};
}

async function findNudge(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'stopped'>) {
	const hasHadLastNudge = status.nudged === 2;
	const budget = status.nudging || hasHadLastNudge ? undefined : attempt(contextBudget);
	if (!budget || (budget.share && !event.window) || whenFull() === 'handoff') return undefined;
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
	else
		changeRunStatus(project.store, status, {
			status: 'idle',
			stoppedAt: Date.now(),
			stoppedPrompt: event.prompt,
			nudging: undefined,
		});
	return {context: nudge?.context, notice};
}

/** For an agent with no hook in the background, this one takes the messages, and records the turn's end. */
async function reportStopAlone(project: Project, agent: Agent, before: RunStatus, event: HookEventOf<'stopped'>) {
	if (event.reply && agent.takesMessagesAtTurnEnd && isFlagUp(project.store, before.run)) {
		const goOn = await handOverMessages(project, before, event);
		if (goOn) return {goOn};
	}
	await endTurn(project, agent, before, event);
	// After a turn with no reply, that has been done.
	if (event.reply) settleAttentionLater(project, before.session);
	return {};
}

/** The turn has gone on past its dialog, or the user has interrupted it. */
function reportChange(project: Project, before: RunStatus, change: Parameters<typeof changeRunStatus>[2]) {
	changeRunStatus(project.store, before, change);
	if (isAnnounced(before.session)) settleAttentionLater(project, before.session);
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
	await endOwnRun(project, process, {by});
	// After a signal, whoever stopped it does the rest, unless that was the agent's own host.
	if (by === 'user' || job || isAnnounced(session)) settleAttentionLater(project, session);
	return {};
}

/** A session that has had no prompt has no status yet, and is known by its launch. */
function reportLeaving({project, status, launchRun}: Caller): HookReply {
	const run = status?.run ?? launchRun;
	if (run) setLeaving(project.store, run, true);
	if (status) settleAttentionLater(project, status.session);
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
	return bindConversation(caller, agent, event);
}

export async function report(caller: Caller, agent: Agent, event: HookEvent): Promise<HookReply> {
	const {project} = caller;
	if (event.kind === 'other') return {};
	if (event.kind === 'leaving') return reportLeaving(caller);
	if (event.kind === 'prompted' && event.sender) {
		const refusal = refuseReplay(caller, event.prompt, event.sender);
		if (refusal) return refusal;
	}
	const status = await findStatus(caller, agent, event);
	// A spare process must watch its bell from its start, for when it becomes a session.
	if (!status) return event.kind === 'started' ? watchFiles(project, agent, caller.run) : {};
	switch (event.kind) {
		case 'started':
			return reportStart(project, agent, status, event);
		case 'prompted':
			return reportAndName(project, agent, status, event);
		case 'stopped':
			return (agent.doorbell ? reportStop : reportStopAlone)(project, agent, status, event);
		case 'went-on':
			if (status.status === 'waiting') reportChange(project, status, {status: 'working'});
			return {context: await restoreLate(project, agent, status)};
		case 'interrupted':
			return reportChange(project, status, {status: 'idle', isInterrupted: true});
		case 'changed-folder':
			// Any other hook on this event replaces the list of watched files.
			return watchFiles(project, agent, status.run);
		case 'request':
			return reportRequest(project, status, event);
		case 'failed':
			await reportFailure(project, status, event);
			if (agent.screen) settleAttentionLater(project, status.session);
			return {};
		case 'ended':
			if (event.by === 'switch') return {};
			return reportEnd(project, status, event.by, event.job);
		default:
			return {};
	}
}
