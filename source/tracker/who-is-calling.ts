// The one answer to "who is calling?", for all that records words, signs a message, answers a request or starts a session.
import {basename} from 'node:path';
import type {ParentProcess} from '../agents/agent.js';
import {builtInAgents, getAgent} from '../agents/registry.js';
import {journalLog, journalPath, readJournal} from '../model/journal.js';
import type {Sender} from '../model/messages/message.js';
import {runningSessions, type Session, type Sessions} from '../model/sessions/session.js';
import {allProjects, type Project} from '../store/project.js';
import {type Ancestor, readAncestry, readStartVariables} from '../system/ancestry.js';
import {attempt} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {isAliveHere} from '../system/process.js';
import {parseLaunchVariable} from './caller.js';

export type Who = {
	/**
	 * A `person` is at a terminal, and a `shell` is a script of theirs with none. Both are the user.
	 * A `session` is any agent, whether or not Forkline tracks it.
	 * A `detached` process has lost its parent while a session ran, so it may be that session's.
	 */
	kind: 'person' | 'shell' | 'session' | 'detached';
	/** Which session, and its project, which need not be the command's. */
	session?: Session;
	project?: Project;
	/** The agent's name, the pid of its process and the folder that it started in, as far as they are known. */
	agent?: string;
	pid?: number;
	folder?: string;
};

export const isUser = ({kind}: Who) => kind === 'person' || kind === 'shell';

type Live = {project: Project; session: Session};
type Marks = ParentProcess & {agent?: string; launch?: string};

function listLiveSessions(read: (project: Project) => Sessions): Live[] {
	return allProjects().flatMap(project => {
		const sessions = attempt(() => runningSessions(read(project))) ?? [];
		return sessions.map(session => ({project, session}));
	});
}

const findByPid = (live: Live[], pid?: number) =>
	live.find(({session: {run}}) => run?.process && run.process.pid === pid && isAliveHere(run.process));

/** What an agent, or Forkline's launch of it, has set for its commands. */
function readMarks(variables: NodeJS.ProcessEnv): Marks | undefined {
	const launch = variables.FORKLINE_RUN;
	for (const agent of builtInAgents) {
		const marks = agent.readMarks?.(variables);
		if (marks) return {...marks, agent: agent.name, launch};
	}
	return launch || variables.FORKLINE_RECEIVER || variables.AI_AGENT ? {launch} : undefined;
}

/** An agent that tells its tools no pid is known by its conversation, or else by the run that it was launched as. */
function findByMarks(live: Live[], {pid, conversation, launch}: Marks): Live | undefined {
	if (pid) return findByPid(live, pid);
	const launched = parseLaunchVariable(launch)?.id;
	return (
		live.find(({session}) => conversation && session.conversations[0]?.id === conversation) ??
		live.find(({session}) => launched && session.run?.id === launched && !getAgent(session.agent).processes)
	);
}

/** A login shell's name starts with a dash. */
const nameProgram = (path = '') => basename(path).replace(/^-|\.[cm]?js$/g, '');

/** The agent whose program a process runs, by itself or as a script of Node's. */
function nameAgent({args: [program, ...rest]}: Ancestor): string | undefined {
	const name = nameProgram(nameProgram(program) === 'node' ? rest.find(word => !word.startsWith('-')) : program);
	return builtInAgents.find(agent => agent.name === name)?.name;
}

const isShell = ({args}: Ancestor) => /^((ba|da|k|z|fi|t?c|a)?sh|nu|pwsh|elvish|xonsh)$/.test(nameProgram(args[0]));

/** It reads what is typed: it is the screen, or a shell that was given no command and no script. */
function isInteractive(each: Ancestor): boolean {
	const [, ...words] = each.args;
	if (!each.hasTerminal) return false;
	if (isShell(each)) return words.every(word => /^(--(?!command).*|-[^c-]+)$/.test(word));
	return words.length === 1 && /^(forkline|cli)$/.test(nameProgram(words[0]));
}

/** An agent with another home has not been working with these sessions: it runs a test suite, say, with a store of its own. */
function sharesStore({HOME, XDG_STATE_HOME, FORKLINE_HOME}: NodeJS.ProcessEnv): boolean {
	return !HOME || [HOME, XDG_STATE_HOME, FORKLINE_HOME].some(home => home && `${stateHome()}/`.startsWith(`${home}/`));
}

/** The nearest agent among the ancestors. Its session may be known by the process above it, which only started it. */
function findAncestorAgent(ancestors: Ancestor[], live: Live[]): Omit<Who, 'kind'> | undefined {
	let untracked: Omit<Who, 'kind'> | undefined;
	for (const ancestor of ancestors) {
		const {pid} = ancestor;
		const tracked = findByPid(live, pid);
		if (tracked) return {...tracked, pid};
		const agent = nameAgent(ancestor);
		if (agent && sharesStore(readStartVariables(ancestor))) untracked ??= {agent, pid};
		else if (untracked) break;
	}
	return untracked;
}

/** Marks that a person's shell or the screen was started with are inherited, as from a tmux server that a session began. */
function findMarks(chain: Ancestor[]): Marks | undefined {
	const shell = chain.find(isInteractive);
	const inherited = shell && readStartVariables(shell);
	// macOS hides the variables of its own shells.
	if (inherited && Object.keys(inherited).length === 0) return undefined;
	const isNew = (marks?: Marks) => JSON.stringify(marks) !== JSON.stringify(inherited && readMarks(inherited));
	const own = readMarks(process.env);
	if (own && isNew(own)) return own;
	for (const ancestor of chain.slice(1, shell && chain.indexOf(shell))) {
		const variables = readStartVariables(ancestor);
		const marks = sharesStore(variables) ? readMarks(variables) : undefined;
		if (marks && isNew(marks)) return marks;
	}
	return undefined;
}

/** Whether an agent may have left this command behind, as by `setsid -f` or `nohup … &`. */
function mayBeOrphan({chain, trace}: ReturnType<typeof readAncestry>, live: Live[]): boolean {
	const isWrapper = (each: Ancestor) => isShell(each) || /^(timeout|xargs|time)$/.test(nameProgram(each.args[0]));
	const index = chain.findIndex((each, place) => place > 0 && !isWrapper(each));
	const [oldest, parent] = [chain[index - 1], chain[index]];
	if (!oldest || !parent) return false;
	const isSystem = parent.pid === 1 || nameProgram(parent.args[0]) === 'systemd';
	// On Linux any process may adopt the orphans below it. A child of its own would have its leader.
	if (!isSystem && oldest.leader === parent.leader) return false;
	return live.some(({session: {run}}) => {
		const [agent, ...above] = run?.process && isAliveHere(run.process) ? trace(run.process.pid) : [];
		return agent && agent.startOrder <= oldest.startOrder && (isSystem || above.some(({pid}) => pid === parent.pid));
	});
}

let principal: Who | undefined;

/** For a process that works for another: a worker, or a command from another machine. It can never hide an agent here. */
export function actFor(who: Who): void {
	principal = who;
}

function identify(live: Live[]): Who {
	const ancestry = readAncestry();
	const {chain} = ancestry;
	const above = findAncestorAgent(chain.slice(1), live);
	if (above?.session) return {kind: 'session', ...above, agent: getAgent(above.session.agent).name};

	const marks = findMarks(chain);
	if (above || marks) {
		const fitting = !above || above.agent === marks?.agent ? marks : undefined;
		const pid = above?.pid ?? marks?.pid;
		// An agent that a session has started has that session's marks, and is not that session.
		const tracked = fitting && findByMarks(live, {...fitting, pid: fitting.pid && pid});
		const agent = tracked ? getAgent(tracked.session.agent).name : (above?.agent ?? marks?.agent);
		return {kind: 'session', ...tracked, agent, pid, folder: fitting?.folder};
	}

	if (principal) return principal;
	if (chain[0]?.hasTerminal) return {kind: 'person'};
	return {kind: mayBeOrphan(ancestry, live) ? 'detached' : 'shell'};
}

/** A worker has outlived whoever asked for its job, so what it needs to know of them is recorded when they ask. */
export function whoIsCalling(): Who {
	if (principal && !isUser(principal)) return principal;
	const who = identify(listLiveSessions(project => journalLog.readRecent(journalPath(project)).state));
	// Just after an upgrade, the recent part of a long journal may lack an old session.
	return who.kind === 'session' && !who.session ? identify(listLiveSessions(readJournal)) : who;
}

/** The session that is calling, if it is one of this project. */
export const callingSession = (project: Project, who = whoIsCalling()) =>
	who.project?.store === project.store ? who.session : undefined;

export const modelSender = (session: Session | undefined): Sender => ({
	name: session ? `session "${session.name}"` : 'another agent',
	session: session?.id,
	model: true,
});

/** Whoever is calling. Only a session of this project is known here by its id. */
export function shellSender(project: Project, place = 'a shell'): Sender {
	const who = whoIsCalling();
	if (isUser(who)) return {name: `the user, at ${place}`};
	if (who.kind === 'detached') return {name: 'a detached process', model: true};
	if (!who.session || callingSession(project, who)) return modelSender(who.session);
	return {name: `session "${who.session.name}" of another project`, model: true};
}

export function findSender({project, caller}: {project: Project; caller: {via: string; session?: Session}}): Sender {
	if (caller.via === 'tool') return modelSender(caller.session);
	return shellSender(project, caller.via === 'screen' ? "Forkline's screen" : undefined);
}
