import type {Draft, Immutable} from 'immer';
import type {Stamped} from '../../store/log.js';
import {findOtherComputer, isSameProcess, type Process} from '../../system/process.js';
import type {Account, Address, Conversation, SessionFact, SessionSettings, Source, Spending} from './facts.js';

/** One process of an agent. It moves on to a new session at `/clear` and `/branch`, and a resumed session gets a new one. */
export type Run = Immutable<{
	id: string;
	startedAt: number;
	/** The Forkline process that started it; none if it was started elsewhere. */
	launcher?: Process;
	address?: Address;
	process?: Process;
	/** The agent has said which conversation it holds. */
	bound?: boolean;
	/** Forkline's hooks run in it, so it can take messages. */
	hooked?: boolean;
	/** It was started with hooks that report its status. */
	reports?: boolean;
	/** It was started on a prompt. */
	hasPrompt?: boolean;
	/** The process that the conversation moved away from. */
	left?: Process;
}>;

/** The last turn that the journal knows of. A live session may have begun another since. */
export type Turn = {
	promptedAt?: number;
	endedAt?: number;
	line?: string;
	error?: string;
	/** Its line is a question, which the user has not dismissed. */
	asks?: boolean;
	outOfQuota?: boolean;
	resets?: string;
	isUnread?: boolean;
	isCut?: boolean;
};

export type Session = Immutable<{
	id: string;
	name: string;
	cwd: string;
	/** Extra flags for its agent, passed again at each resume and fork. */
	args: string[];
	createdAt: number;
	changedAt: number;
	source?: Source;
	/** The handoff that it receives. */
	handoff?: string;
	agent?: string;
	opening?: string;
	/** Of a past conversation, until it runs again. */
	branch?: string;
	isInPlace?: boolean;
	isUnnamed?: boolean;
	request?: string;
	/** Its name in its agent, as last seen. */
	title?: string;
	/** These take the place of what its flags say. */
	settings?: SessionSettings;
	account?: Account;
	hidden?: boolean;
	prompted?: boolean;
	/** Newest first. A resume in background mode goes on in a copy with a new id. */
	conversations: Conversation[];
	run?: Run;
	ended?: {run: string; by: 'user' | 'lost' | 'failure'; reason?: string} & Pick<
		Run,
		'address' | 'process' | 'bound' | 'hooked' | 'reports'
	>;
	/** The session that its process moved on to. */
	successor?: string;
	/** How much of its context window the last turn used. */
	context?: {tokens: number; window?: number; compactsAt?: number};
	/** It has come near a compaction since the last one, and the user has seen that or not. */
	nearlyFull?: 'unseen' | 'seen';
	compactions?: {count: number; isRestored: boolean};
	/** Its last try at handing off to itself. */
	handingOff?: Omit<Stamped<Extract<SessionFact, {type: 'session.handing-off'}>>, 'type' | 'session'>;
	turn?: Turn;
	/** When the user last looked at it. */
	seenAt?: number;
	usage?: Spending;
	/** How far past its budget it has been told that it is: 1 for past it, 2 for a quarter over. */
	nudged?: number;
	/** The last auto-clear: of which handoff and generation, and what came of it. */
	autoclear?: {handover: string; worker: Process; typed?: boolean; outcome?: string};
}>;

export type Sessions = {
	readonly sessions: Readonly<Record<string, Session>>;
	/** The session of each run that has not ended. */
	readonly runs: Readonly<Record<string, string>>;
};

/** The run of a process that was started elsewhere. Its hooks and the list of running processes both arrive at this id. */
export const runOfPid = (pid: number, rank = 0) => `x${rank}${pid.toString(36).padStart(6, '0')}`;

/** Processes of several computers may have the same pid. Each takes the first of these ids that is free. */
export const runsOfPid = (pid: number) => [0, 1, 2].map(rank => runOfPid(pid, rank));

/** The name of the other computer that a run is on, where the home folder is shared. */
export const computerOfRun = (run: Run | undefined) => findOtherComputer(run?.process ?? run?.launcher);

export const isLaunchedRun = (run: string) => !run.startsWith('x');

export const getSession = (state: Sessions, id: string | undefined) =>
	id === undefined ? undefined : state.sessions[id];

export const sessionOfRun = (state: Sessions, run: string) => getSession(state, state.runs[run]);

export const runningSessions = (state: Sessions) => Object.values(state.runs).flatMap(id => state.sessions[id] ?? []);

/** The running sessions but those of other computers, which look after their own. */
export const localSessions = (state: Sessions) => runningSessions(state).filter(({run}) => !computerOfRun(run));

export const sessionOfProcess = (state: Sessions, process: Process) =>
	runningSessions(state).find(({run}) => isSameProcess(run?.process, process));

export function sessionOfConversation(state: Sessions, id: string): Session | undefined {
	const holders = Object.values(state.sessions).filter(session => session.conversations.some(known => known.id === id));
	return holders.findLast(({hidden}) => !hidden) ?? holders.at(-1);
}

/** Where an ended session's process went on after `/clear` or `/branch`, if that still runs; else the session. */
export function liveConversation(state: Sessions, session: Session): Session {
	const seen = new Set<Session>();
	let next: Session | undefined = session;
	while (next && !next.run && !seen.has(next)) {
		seen.add(next);
		next = getSession(state, next.successor);
	}
	return next?.run ? next : session;
}

/** What a run's hooks have reported, if anything. A turn is known by the time of its prompt. */
export type Reported = {promptedAt?: number} | undefined;

/** Whether the run's hooks have seen a prompt whose turn has no end in the journal. */
export const hasOpenTurn = ({turn}: Session, reported: Reported) =>
	reported?.promptedAt !== undefined && reported.promptedAt !== turn?.promptedAt;

/** The journal's turn, unless another has begun since. */
export const findLastTurn = (session: Session, reported: Reported): Turn | undefined =>
	hasOpenTurn(session, reported) ? undefined : session.turn;

function setRun(state: Draft<Sessions>, session: Draft<Session>, run: Run | undefined): void {
	if (session.run) delete state.runs[session.run.id];
	session.run = run;
	if (!run) return;
	state.runs[run.id] = session.id;
	if (session.branch) session.branch = undefined;
	session.ended = undefined;
	session.successor = undefined;
}

function markRead(session: Draft<Session>, dismisses = false): void {
	if (session.turn?.asks && dismisses) session.turn.asks = false;
	if (session.turn) session.turn.isUnread = false;
	if (session.nearlyFull) session.nearlyFull = 'seen';
}

/** The record of a turn's end is written a moment after it, so the user may have looked, or moved on, in between. */
function endTurn(session: Draft<Session>, fact: Stamped<Extract<SessionFact, {type: 'turn.ended'}>>): void {
	const {promptedAt, endedAt, line, error, outOfQuota, resets, isSeen, at} = fact;
	// The hooks of two quick turns run side by side. A time after `at` is from before the clock was set back.
	const lastEnd = session.turn?.endedAt ?? 0;
	if (lastEnd > endedAt && lastEnd <= at) return;
	const {seenAt = 0, ended, successor} = session;
	const wasSeenSince = seenAt >= endedAt && seenAt <= at;
	const isLeft = ended?.by === 'user' || successor !== undefined;
	const asks = fact.asks && !isLeft;
	const isUnread = !(isSeen || wasSeenSince || isLeft);
	session.turn = {promptedAt, endedAt, line, error, asks, outOfQuota, resets, isUnread};
}

function bindRun(
	state: Draft<Sessions>,
	session: Draft<Session>,
	fact: Stamped<Extract<SessionFact, {type: 'run.bound'}>>,
): void {
	const holderId = state.runs[fact.run];
	const holder = holderId === undefined ? undefined : state.sessions[holderId];
	const run = holder?.run ?? {id: fact.run, startedAt: fact.at};
	const same = isSameProcess(run.process, fact.process);
	if (holder && holder !== session) {
		setRun(state, holder, undefined);
		holder.changedAt = fact.at;
		if (same) holder.successor = session.id;
		if (same) markRead(holder, true);
	}
	const hooked = fact.hooked || (same && run.hooked);
	setRun(state, session, {...run, address: run.address ?? fact.address, process: fact.process, bound: true, hooked});
	const known = session.conversations.find(({id}) => id === fact.conversation.id);
	const others = session.conversations.filter(conversation => conversation !== known);
	session.conversations = [{...known, ...fact.conversation}, ...others];
}

function applyObservation(session: Draft<Session>, fact: Extract<SessionFact, {type: 'session.observed'}>): void {
	const {cwd, title, opening, conversation, model, permissionMode, effort} = fact;
	if (cwd) session.cwd = cwd;
	if (fact.source) session.source ??= fact.source;
	if (title) session.title = title;
	if (opening) session.opening = opening;
	if (model) session.settings = {...session.settings, model};
	if (permissionMode) session.settings = {...session.settings, permissionMode};
	if (effort) session.settings = {...session.settings, effort};
	if (conversation && !session.conversations.some(({id}) => id === conversation.id))
		session.conversations.unshift(conversation);
}

/** After a compaction, a session fills anew. */
function makeRoom(session: Draft<Session>): void {
	session.nearlyFull = undefined;
	if (session.handingOff?.isFinal) session.handingOff.isFinal = false;
}

/** The name of a session whose first record is lost. */
export const recoveredName = (id: string) => `recovered-${id}`;

export function applySessionFact(state: Draft<Sessions>, fact: Stamped<SessionFact>): void {
	if (fact.type === 'session.created') {
		const {type, session: id, conversation, at, ...given} = fact;
		const conversations = conversation ? [conversation] : [];
		// A /clear or a /branch goes on with the account, the model and the mode that its source had.
		const goesOn = fact.source?.via !== 'handoff' || fact.isInPlace;
		const source = goesOn ? fact.source && state.sessions[fact.source.session] : undefined;
		const inherited = source?.settings && {settings: {...source.settings}};
		const account = source?.account && {account: source.account};
		const title = fact.isUnnamed ? '' : undefined;
		state.sessions[id] ??= {id, ...given, ...inherited, ...account, title, conversations, createdAt: at, changedAt: at};
		return;
	}
	if (fact.type === 'run.bound' && fact.cwd && !state.sessions[fact.session]) {
		applySessionFact(state, {
			type: 'session.created',
			session: fact.session,
			name: recoveredName(fact.session),
			cwd: fact.cwd,
			args: [],
			at: fact.at,
		});
	}
	const session = state.sessions[fact.session];
	if (!session) return;
	if (fact.type.startsWith('run.')) session.changedAt = fact.at;
	switch (fact.type) {
		case 'session.renamed':
			session.name = fact.name;
			session.isUnnamed = undefined;
			break;
		case 'session.observed':
			applyObservation(session, fact);
			break;
		case 'session.signed-in':
			session.account = fact.account;
			break;
		case 'session.restricted':
			session.args = [...session.args, ...fact.args];
			break;
		case 'session.hidden':
			session.hidden = fact.hidden;
			break;
		case 'session.prompted':
			session.prompted = true;
			break;
		case 'session.measured':
			// Zero says that the size is not known, as after a compaction that gave none.
			session.context =
				fact.tokens > 0 ? {tokens: fact.tokens, window: fact.window, compactsAt: fact.compactsAt} : undefined;
			if (fact.isNear) session.nearlyFull ??= 'unseen';
			else if (session.nearlyFull === 'unseen' && !session.handingOff?.isFinal) session.nearlyFull = undefined;
			break;
		case 'session.compacted':
			if (fact.count > (session.compactions?.count ?? 0)) makeRoom(session);
			session.compactions = {count: fact.count, isRestored: fact.isRestored};
			break;
		case 'session.handing-off': {
			const {type, session: id, ...handingOff} = fact;
			session.handingOff = handingOff;
			if (fact.isFinal) session.nearlyFull = 'unseen';
			break;
		}
		case 'session.nudged':
			session.nudged = fact.level;
			break;
		case 'session.clearing':
			session.autoclear = {handover: fact.handover, worker: fact.worker};
			break;
		case 'session.cleared':
			if (session.autoclear) Object.assign(session.autoclear, {typed: fact.typed, outcome: fact.outcome});
			break;
		case 'session.spent':
			session.usage = fact.usage;
			break;
		case 'session.seen':
			session.seenAt = fact.at;
			markRead(session, fact.dismisses);
			break;
		case 'turn.ended':
			endTurn(session, fact);
			break;
		case 'turn.left':
			session.turn = {line: fact.line, isCut: fact.isCut};
			break;
		case 'run.started':
			if (!state.runs[fact.run]) setRun(state, session, {id: fact.run, startedAt: fact.at, launcher: fact.launcher});
			// A launch gives the agent the session's name.
			session.title = session.name;
			break;
		case 'run.placed':
			if (session.run?.id !== fact.run) break;
			Object.assign(session.run, {address: fact.address, reports: fact.reports, hasPrompt: fact.hasPrompt});
			session.run.process ??= fact.process;
			break;
		case 'run.bound':
			bindRun(state, session, fact);
			break;
		case 'run.moved':
			if (session.run?.id === fact.run) Object.assign(session.run, {address: fact.address, left: fact.left});
			break;
		case 'run.ended':
			if (session.run?.id === fact.run) {
				const {address, process, bound, hooked, reports} = session.run;
				session.ended = {run: fact.run, by: fact.by, reason: fact.reason, address, process, bound, hooked, reports};
				setRun(state, session, undefined);
			} else if (session.ended?.run === fact.run && fact.by === 'user') {
				// Claude's own last hook cannot tell a stop from a shutdown, and is recorded first.
				session.ended.by = 'user';
			}
			// A session that the user has stopped wants nobody.
			if (session.ended?.by === 'user' && session.turn) session.turn = {line: session.turn.line};
	}
	const {run, account} = session;
	if (account && run?.address?.host === 'background') run.address = {...run.address, account};
}
