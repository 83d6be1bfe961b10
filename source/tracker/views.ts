import {getAgent, isWatched, listLacks} from '../agents/registry.js';
import {keptHandoffs} from '../model/find.js';
import {conversationPath} from '../model/handoffs/folder.js';
import {
	documentExists,
	findDeliveryFailure,
	firstLineDelivered,
	type Handoff,
	handoffState,
	listPushedShares,
} from '../model/handoffs/handoff.js';
import {nameMachine, type Receiving} from '../model/handoffs/remote.js';
import {readFailureNote, readProgress, readRetrying} from '../model/handoffs/scribe-progress.js';
import {findTransferFailure, isTransferring, readTransfer} from '../model/handoffs/transfer.js';
import {type Journal, readJournal} from '../model/journal.js';
import {findPrevious} from '../model/line-of-work.js';
import {type Message, type Messages, queuedMessages} from '../model/messages/message.js';
import {readMessages} from '../model/messages/message-log.js';
import {readRequestView} from '../model/requests/request.js';
import type {Source} from '../model/sessions/facts.js';
import {computerOfRun, getSession, type Session} from '../model/sessions/session.js';
import {maskFlags, scrubFlags} from '../store/hidden-flags.js';
import type {Project} from '../store/project.js';
import {tryStat} from '../system/files.js';
import {isAlive} from '../system/process.js';
import {takesLines} from './courier.js';
import {type RunningCache, readRunningCache} from './running-cache.js';
import {currentActivity} from './runs.js';
import {readTurnView} from './turns.js';

/** A source on another machine also has that machine's name and id, and its own name. */
type SourceView = Source & {machine?: string; machineId?: string; name?: string};

function sourceView(project: Project, {source, origin}: Receiving): SourceView | null {
	if (source || !origin?.source) return source ?? null;
	const {id: session, name} = origin.source;
	return {session, via: 'handoff', machine: nameMachine(project, origin.machine), machineId: origin.machine.id, name};
}

const findTransfer = (project: Project, {id, sent, origin}: Handoff) =>
	sent || origin ? readTransfer(project, id) : undefined;

/** Why a handoff has not got to the machine that it is meant for, or has no receipt there. */
function explainTransferFailure(project: Project, handoff: Handoff): string | undefined {
	const transfer = findTransfer(project, handoff);
	if (transfer) return findTransferFailure(transfer)?.message;
	const {sent} = handoff;
	if (!sent || firstLineDelivered(handoff)) return undefined;
	return sent.failure ?? sent.arrival?.failure;
}

export function transferView(project: Project, handoff: Handoff) {
	const {sent, origin} = handoff;
	const transfer = findTransfer(project, handoff);
	return {
		/** The machine that it was last sent to, and its receiver there once there is one. */
		sentTo: sent
			? {
					machine: nameMachine(project, sent.to),
					machineId: sent.to.id,
					session: sent.arrival?.receiver?.id ?? null,
					name: sent.arrival?.receiver?.name ?? null,
				}
			: null,
		/** The machine that it came from, and its source there. */
		cameFrom: origin
			? {
					machine: nameMachine(project, origin.machine),
					machineId: origin.machine.id,
					session: origin.source?.id ?? null,
					name: origin.source?.name ?? null,
				}
			: null,
		/** What is being done to take it from one machine to another, such as "packing on box". */
		carrying: (transfer && !transfer.isOver && isTransferring(transfer) && transfer.step) || null,
	};
}

/** It was running in a host, nobody ended it, and it can be resumed: after a reboot, a dead tmux server or a kill. */
export const wasCutOff = ({ended, hidden, agent}: Session) =>
	ended?.by === 'lost' && ended.address !== undefined && !hidden && getAgent(agent).resumes === true;

/** It reports no status, so a first line may arrive with no receipt. */
const isUnwatched = (session: Session | undefined) => session !== undefined && !isWatched(session);

function describeHandingOff({handingOff}: Session): string | null {
	if (!handingOff) return null;
	return handingOff.outcome ?? (isAlive(handingOff.worker) ? 'handing off to itself' : 'its process was killed');
}

function nameAccount({account}: Session): string | null {
	if (!account) return null;
	return (
		Object.entries(account.variables).find(([name, value]) => value && /_(CONFIG_DIR|HOME)$/.test(name))?.[1] ??
		'default'
	);
}

// These are the objects of `--json`: fields may be added, and never renamed or removed.

export function sessionView(project: Project, session: Session, cache?: RunningCache) {
	const present = currentActivity(project, session, cache);
	const {status, waitingFor, background = [], at} = present;
	const run = status === 'ended' ? undefined : session.run;
	const request = run ? readRequestView(project, session) : null;
	const turn = readTurnView(project, session, present, request?.id);
	const {unread, error, outOfQuota, resets, asks, activity, interrupted} = turn;
	const agent = getAgent(session.agent);
	const computer = computerOfRun(run);
	const agentLacks = listLacks(session);
	const isReachable = !agentLacks.includes('messages') && !(agent.takesMessagesAtTurnEnd && status === 'idle');
	const takesMessages = Boolean(run && !computer && isReachable && (run.hooked || !run.bound));
	return {
		id: session.id,
		name: session.name,
		/** Set by whoever lists it from another machine. */
		machine: null as string | null,
		cwd: session.cwd,
		pid: run?.process?.pid ?? null,
		claudeSessionId: session.conversations[0]?.id ?? null,
		source: sourceView(project, session),
		status,
		waitingFor: waitingFor ?? null,
		error,
		/** Its last turn failed on a usage limit. */
		outOfQuota,
		/** When that limit ends, in the agent's words. */
		resets,
		/** The question that its last turn ended on, until the user replies or dismisses it. */
		asks,
		/** It finished or failed a turn that the user has not seen. */
		unread,
		/** One line: what it does, asks or last said, or its error. */
		activity,
		/** It was cut off in the middle of a turn, and has had no turn since. */
		interrupted,
		usage: session.usage ?? null,
		request,
		background,
		model: session.settings?.model ?? null,
		permissionMode: session.settings?.permissionMode ?? null,
		host: run?.address?.host ?? null,
		/** The other computer that it runs on, where the home folder is shared. Its status is the last that it reported. */
		computer: computer ?? null,
		agent: agent.name,
		/** The config folder that holds its sign-in, or `default`; null if that is not known. */
		account: nameAccount(session),
		agentLacks,
		takesMessages,
		/** A line can reach it as the user's own prompt. */
		takesLines: takesMessages && takesLines(project, session),
		cutOff: wasCutOff(session),
		opening: session.opening ?? null,
		/** The branch that a past conversation ended on. Any other session is on its folder's. */
		branch: session.branch ?? null,
		handoff: session.handoff ?? null,
		successor: session.successor ?? null,
		claudeArgs: maskFlags(session.args),
		context: session.context ?? null,
		/** It is near a compaction, and the user has not looked at it since. */
		nearlyFull: run !== undefined && session.nearlyFull === 'unseen',
		/** Null where the conversation has turns that were never counted. */
		compactions: session.compactions?.count ?? (session.usage || run?.launcher || run?.hooked ? 0 : null),
		/** The conversation shows the user's words after its last compaction. */
		restored: session.compactions?.isRestored ?? false,
		selfHandoff: describeHandingOff(session),
		autoclear: session.autoclear ? (session.autoclear.outcome ?? 'waiting for the turn to end') : null,
		hidden: Boolean(session.hidden),
		failure: session.ended?.reason ? scrubFlags(session.ended.reason, session.args) : null,
		createdAt: session.createdAt,
		changedAt: at,
	};
}

function explainFailure(project: Project, journal: Journal, handoff: Handoff, working: boolean): string | undefined {
	const receiver = getSession(journal, handoff.receivers.at(-1));
	const failure = receiver && findDeliveryFailure(handoff, receiver);
	if (failure) return `the first line was not delivered: ${failure.reason}`;
	if (working || firstLineDelivered(handoff)) return undefined;
	if (receiver && handoff.sightings?.[receiver.id]) return undefined;
	if (receiver?.run || (isUnwatched(receiver) && !receiver?.ended?.reason)) return undefined;
	if (receiver)
		return `the new session ended before the first line: ${scrubFlags(receiver.ended?.reason ?? 'it was stopped', receiver.args)}`;
	if (handoff.failure)
		return scrubFlags(handoff.failure, [
			...(getSession(journal, handoff.source)?.args ?? []),
			...(handoff.plan.args ?? []),
		]);
	if (!handoff.worker) return undefined;
	return readFailureNote(project, handoff.id) ?? (handoff.worker.wrote ? undefined : 'its writing was killed');
}

/** What came of `--stop-source`, or what it waits for. */
function describeSourceStop(journal: Journal, handoff: Handoff): string | undefined {
	const {plan, sourceOutcome} = handoff;
	if (sourceOutcome || !plan.stopsRun || !journal.runs[plan.stopsRun]) return sourceOutcome;
	return `to be stopped ${firstLineDelivered(handoff) ? 'when its turn has ended' : 'once the new session has started'}`;
}

export function handoffView(project: Project, journal: Journal, handoff: Handoff) {
	const exists = documentExists(handoff);
	const delivered = firstLineDelivered(handoff);
	const {worker, hookOnly = []} = handoff;
	const conversation = conversationPath(handoff.path);
	const share = listPushedShares(handoff).at(-1);
	const scribing = worker !== undefined && !worker.wrote && isAlive(worker.process);
	return {
		id: handoff.id,
		task: handoff.task,
		machine: null as string | null,
		...transferView(project, handoff),
		/** Its newest share on a remote. One that is not `confirmed` was pushed, and the remote has not been read since. */
		shared: share ? {id: share.id, remote: share.remote, confirmed: share.state === 'shared'} : null,
		/** Git's name for whoever shared it with this project. */
		sharedBy: handoff.origin?.share ? handoff.origin.machine.label : null,
		takenBy: Object.values(handoff.takers ?? {}).map(({name, at}) => ({name, at})),
		path: handoff.path,
		source: handoff.source ?? null,
		previous: findPrevious(journal, handoff)?.id ?? null,
		conversation: handoff.stored && tryStat(conversation) ? conversation : null,
		usage: handoff.usage ?? null,
		receivers: [...handoff.receivers],
		documentExists: exists,
		firstLineDelivered: delivered,
		state: handoffState(exists, delivered),
		archived: handoff.archivedAt !== undefined,
		note: Boolean(handoff.note),
		goal: handoff.goal ?? null,
		generation: handoff.generation ?? null,
		receipts: {...handoff.receipts},
		/** The receivers whose conversation could not be read, so that only their hook saw the first line. */
		hookOnlyReceivers: [...hookOnly],
		/** That holds for every receipt. */
		hookOnly: delivered && Object.keys(handoff.receipts).every(id => hookOnly.includes(id)),
		sourceStop: describeSourceStop(journal, handoff) ?? null,
		/** Another agent was started with the first line, and has given no receipt. */
		unconfirmed: !delivered && handoff.receivers.some(id => isUnwatched(journal.sessions[id])),
		scribe: scribing
			? {
					startedAt: worker.startedAt,
					characters: readProgress(project, handoff.id),
					retrying: readRetrying(project, handoff.id) ?? null,
				}
			: null,
		abridged: handoff.isAbridged ?? false,
		failure: explainFailure(project, journal, handoff, scribing) ?? explainTransferFailure(project, handoff) ?? null,
		createdAt: handoff.createdAt,
	};
}

export const messageView = (message: Message) => ({
	id: message.id,
	machine: null as string | null,
	to: message.to,
	text: message.text,
	state: message.state,
	from: message.from.name,
	asUser: message.from.asUser === true,
	paused: message.state === 'queued' && message.pause !== undefined,
	reason: message.reason ?? (message.state === 'queued' ? message.pause : undefined) ?? null,
	hookOnly: Boolean(message.hookOnly),
	queuedAt: message.queuedAt,
	settledAt: message.settledAt ?? null,
});

export type SessionView = ReturnType<typeof sessionView>;
export type HandoffView = ReturnType<typeof handoffView>;
export type MessageView = ReturnType<typeof messageView>;

// The screen asks often. A record that has not changed is the same object, so its view is made once.
const endedViews = new WeakMap<Session, SessionView>();
const messageViews = new WeakMap<Message, MessageView>();
const messageLists = new WeakMap<Messages, MessageView[]>();

function remember<Key extends object, View>(views: WeakMap<Key, View>, key: Key, make: () => View): View {
	const view = views.get(key) ?? make();
	views.set(key, view);
	return view;
}

export function listSessions(project: Project, journal = readJournal(project)): SessionView[] {
	const cache = readRunningCache(project);
	return Object.values(journal.sessions).map(session =>
		session.run
			? sessionView(project, session, cache)
			: remember(endedViews, session, () => sessionView(project, session)),
	);
}

export function listHandoffs(project: Project, journal = readJournal(project)): HandoffView[] {
	return keptHandoffs(journal).map(handoff => handoffView(project, journal, handoff));
}

/** Oldest first, but the queued ones in the order in which they will go. */
export function listMessages(project: Project): MessageView[] {
	const state = readMessages(project);
	return remember(messageLists, state, () => {
		const queue = queuedMessages(state);
		return Object.values(state.messages)
			.map(message => (message.state === 'queued' && queue.shift()) || message)
			.map(message => remember(messageViews, message, () => messageView(message)));
	});
}
