import type {Immutable} from 'immer';
import {findOtherComputer, isSameProcess, type Process} from '../../system/process.js';
import type {Account, Address, Conversation, SessionSettings, Source, Spending} from './facts.js';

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
	line?: string;
	error?: string;
	outOfQuota?: boolean;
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
	context?: {tokens: number; window?: number};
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
