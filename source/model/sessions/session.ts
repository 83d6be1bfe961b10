import type {Stamped} from '../../store/log.js';
import {isSameProcess, type Process} from '../../system/process.js';
import type {Address, Conversation, SessionFact, Source} from './facts.js';

/** One Claude process. It moves on to a new session at `/clear` and `/branch`, and a resumed session gets a new one. */
export type Run = {
	id: string;
	startedAt: number;
	/** The Forkline process that started it; none if it was started elsewhere. */
	launcher?: Process;
	address?: Address;
	process?: Process;
	/** Claude has said which conversation it holds. */
	bound?: boolean;
	/** Forkline's hooks run in it, so it can take messages. */
	hooked?: boolean;
};

export type Session = {
	id: string;
	name: string;
	cwd: string;
	/** Extra flags for Claude Code, passed again at each resume and fork. */
	args: string[];
	createdAt: number;
	changedAt: number;
	source?: Source;
	/** The handoff that it receives. */
	handoff?: string;
	agent?: string;
	opening?: string;
	hidden?: boolean;
	prompted?: boolean;
	/** Newest first. A resume in background mode goes on in a copy with a new id. */
	conversations: Conversation[];
	run?: Run;
	ended?: {run: string; by: 'user' | 'lost' | 'failure'; reason?: string; address?: Address};
	/** The session that its process moved on to. */
	successor?: string;
	/** How much of its context window the last turn used. */
	context?: {tokens: number; window?: number};
	/** How far past its budget it has been told that it is: 1 for past it, 2 for a quarter over. */
	nudged?: number;
	/** The last auto-clear: of which handoff and generation, and what came of it. */
	autoclear?: {handover: string; worker: Process; typed?: boolean; outcome?: string};
};

export type Sessions = {
	sessions: Record<string, Session>;
	/** The session of each run that has not ended. */
	runs: Record<string, string>;
};

/** The run of a Claude that was started elsewhere. Its hooks and the census both arrive at this id. */
export const runOfPid = (pid: number) => `x${pid.toString(36).padStart(7, '0')}`;

export const sessionOfRun = (state: Sessions, run: string) => state.sessions[state.runs[run] ?? ''];

export const runningSessions = (state: Sessions) => Object.values(state.runs).flatMap(id => state.sessions[id] ?? []);

export const sessionOfConversation = (state: Sessions, id: string) =>
	Object.values(state.sessions).findLast(session => session.conversations.some(known => known.id === id));

/** Where an ended session's process went on after `/clear` or `/branch`, if that still runs; else the session. */
export function liveConversation(state: Sessions, session: Session): Session {
	const seen = new Set<Session>();
	let next: Session | undefined = session;
	while (next && !next.run && !seen.has(next)) {
		seen.add(next);
		next = state.sessions[next.successor ?? ''];
	}
	return next?.run ? next : session;
}

/** It was running in a host, and nobody ended it: a reboot, a dead tmux server, a kill. */
export const wasCutOff = ({ended, hidden, agent}: Session) =>
	ended?.by === 'lost' && ended.address !== undefined && !hidden && !agent;

function setRun(state: Sessions, session: Session, run: Run | undefined): void {
	if (session.run) delete state.runs[session.run.id];
	session.run = run;
	if (!run) return;
	state.runs[run.id] = session.id;
	session.ended = undefined;
	session.successor = undefined;
}

function bind(state: Sessions, session: Session, fact: Stamped<Extract<SessionFact, {type: 'run.bound'}>>): void {
	const holder = sessionOfRun(state, fact.run);
	const run = holder?.run ?? {id: fact.run, startedAt: fact.at};
	const same = isSameProcess(run.process, fact.process);
	if (holder && holder !== session) {
		setRun(state, holder, undefined);
		holder.changedAt = fact.at;
		if (same) holder.successor = session.id;
	}
	const hooked = fact.hooked || (same && run.hooked);
	setRun(state, session, {...run, address: run.address ?? fact.address, process: fact.process, bound: true, hooked});
	const known = session.conversations.find(({id}) => id === fact.conversation.id);
	const others = session.conversations.filter(conversation => conversation !== known);
	session.conversations = [{...known, ...fact.conversation}, ...others];
}

/** The name of a session whose first record is lost. */
export const recoveredName = (id: string) => `recovered-${id}`;

export function applySessionFact(state: Sessions, fact: Stamped<SessionFact>): void {
	if (fact.type === 'session.created') {
		const {type, session: id, conversation, at, ...given} = fact;
		const conversations = conversation ? [conversation] : [];
		state.sessions[id] ??= {id, ...given, conversations, createdAt: at, changedAt: at};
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
			break;
		case 'session.hidden':
			session.hidden = fact.hidden;
			break;
		case 'session.prompted':
			session.prompted = true;
			break;
		case 'session.measured':
			session.context = {tokens: fact.tokens, window: fact.window};
			break;
		case 'session.nudged':
			session.nudged = fact.level;
			break;
		case 'session.clearing':
			session.autoclear = {handover: fact.handover, worker: fact.worker};
			break;
		case 'session.cleared':
			if (session.autoclear) Object.assign(session.autoclear, {typed: fact.typed, outcome: fact.outcome});
			break;
		case 'run.started':
			if (!state.runs[fact.run]) setRun(state, session, {id: fact.run, startedAt: fact.at, launcher: fact.launcher});
			break;
		case 'run.placed':
			if (session.run?.id !== fact.run) break;
			session.run.address = fact.address;
			session.run.process ??= fact.process;
			break;
		case 'run.bound':
			bind(state, session, fact);
			break;
		case 'run.ended':
			if (session.run?.id === fact.run) {
				session.ended = {run: fact.run, by: fact.by, reason: fact.reason, address: session.run.address};
				setRun(state, session, undefined);
			} else if (session.ended?.run === fact.run && fact.by === 'user') {
				// Claude's own last hook cannot tell a stop from a shutdown, and is recorded first.
				session.ended.by = 'user';
			}
	}
}
