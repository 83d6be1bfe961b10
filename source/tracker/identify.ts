// Decides which session a live process holds. A session is a conversation, whichever process or host it has moved to.

import {basename} from 'node:path';
import type {Origin} from '../agents/processes.js';
import type {Fact, Journal} from '../model/journal.js';
import type {Address, Conversation} from '../model/sessions/facts.js';
import {freeName} from '../model/sessions/names.js';
import {
	computerOfRun,
	isLaunchedRun,
	runOfPid,
	runsOfPid,
	type Session,
	sessionOfConversation,
	sessionOfProcess,
	sessionOfRun,
} from '../model/sessions/session.js';
import {newId} from '../system/ids.js';
import {isAlive, isSameProcess, type Process} from '../system/process.js';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';

/** A live process, as a hook or the agent's list has shown it. */
export type ProcessSighting = {
	agent?: string;
	process: Process;
	conversation: Conversation;
	cwd: string;
	title?: string;
	address?: Address;
	hooked: boolean;
	/** The session whose launch, or that of an ancestor process, it comes from. */
	launched?: Session;
	/** Another process's conversation that it was made from. */
	origin?: Origin;
	/** How its own process went from its last conversation to this one. */
	switchedBy?: 'clear' | 'branch';
};

/** `run` is absent for a process that is on its way out: its session was stopped before it had said who it is. */
export type Identification = {session: string; run?: string; facts: Fact[]};

const chooseRun = (journal: Journal, {pid}: Process) =>
	runsOfPid(pid).find(run => !computerOfRun(sessionOfRun(journal, run)?.run)) ?? runOfPid(pid);

function bind(session: string, run: string, sighting: ProcessSighting, before: Fact[] = []): Identification {
	const {process, conversation, hooked, cwd, address} = sighting;
	return {
		session,
		run,
		facts: [...before, {type: 'run.bound', session, run, process, conversation, hooked, cwd, address}],
	};
}

/** The handoff that a session is being cleared for. An order to clear holds for well under a minute. */
function findClearingHandoff(session: Session | undefined): string | undefined {
	const {handoff, isClearing, outcome, at = 0} = session?.handingOff ?? {};
	return isClearing && !outcome && isWithin(60_000, at, Date.now()) ? handoff : undefined;
}

function create(
	journal: Journal,
	run: string,
	sighting: ProcessSighting,
	from?: {session: Session; via?: 'clear' | 'branch'},
) {
	const session = newId();
	// The list may still show the title from before the branch, and the right one would then pass for a rename.
	const isTitleInDoubt = sighting.switchedBy === 'branch' && !sighting.hooked;
	const title = sighting.title && !isTitleInDoubt ? printable(sighting.title) : undefined;
	const handoff = from?.via === 'branch' ? undefined : findClearingHandoff(from?.session);
	const via = handoff ? 'handoff' : from?.via;
	const source = from && via && ({session: from.session.id, via} as const);
	const isSameTerminal = source && !sighting.origin;
	const wanted =
		(isSameTerminal ? undefined : title) ?? (source ? from.session.name : printable(basename(sighting.cwd)));
	const created: Fact = {
		type: 'session.created',
		session,
		name: freeName(journal, wanted || 'session'),
		isUnnamed: title || source ? undefined : true,
		cwd: isSameTerminal ? from.session.cwd : sighting.cwd,
		args: [...(from?.session.args ?? [])],
		agent: sighting.agent,
		source,
		handoff,
		isInPlace: handoff ? true : undefined,
	};
	return bind(session, run, sighting, [
		created,
		...(title ? [{type: 'session.observed', session, title} as const] : []),
	]);
}

/** The session of a conversation, unless another live process has that open. */
function findFree(journal: Journal, {conversation}: ProcessSighting): Session | undefined {
	const known = sessionOfConversation(journal, conversation.id);
	return known?.run?.process && isAlive(known.run.process) ? undefined : known;
}

/** A process that the journal knows. It may have gone on to another conversation. */
function identifyKnown(journal: Journal, holder: Session, run: string, sighting: ProcessSighting): Identification {
	const isSame = !holder.run?.bound || holder.conversations[0]?.id === sighting.conversation.id;
	const known = isSame ? holder : findFree(journal, sighting);
	return known
		? bind(known.id, run, sighting)
		: create(journal, run, sighting, {session: holder, via: sighting.switchedBy});
}

/** A launch's run keeps its id, so that messages that wait for the run follow the conversation. */
function move(journal: Journal, session: Session, sighting: ProcessSighting): Identification {
	const earlier = session.run?.id ?? session.ended?.run;
	const run = earlier && isLaunchedRun(earlier) ? earlier : chooseRun(journal, sighting.process);
	const {facts} = bind(session.id, run, sighting);
	const moved: Fact = {
		type: 'run.moved',
		session: session.id,
		run,
		address: sighting.address,
		left: session.run?.process,
	};
	return {session: session.id, run, facts: [...facts, moved]};
}

/** The first word of a launch. A launch that was given up on may have started after all. */
function identifyLaunched(session: Session, sighting: ProcessSighting): Identification | undefined {
	const {id, run, ended} = session;
	if (run && !run.bound) return bind(id, run.id, sighting);
	const isItsOwn = ended && (!ended.bound || isSameProcess(ended.process, sighting.process));
	if (!isItsOwn) return undefined;
	if (ended.by !== 'user') return bind(id, ended.run, sighting);
	// A process that outlives its ended session, as when the user has deleted that, goes on with another.
	const isNew = session.conversations[0]?.id !== sighting.conversation.id;
	if (ended.bound && (isNew || !isWithin(10_000, session.changedAt, Date.now()))) return undefined;
	return {session: id, facts: [{type: 'session.observed', session: id, conversation: sighting.conversation}]};
}

export function identify(journal: Journal, sighting: ProcessSighting): Identification {
	const {process, origin, launched} = sighting;
	const holder = sessionOfProcess(journal, process);
	if (holder?.run) return identifyKnown(journal, holder, holder.run.id, sighting);

	const first = launched && !origin ? identifyLaunched(launched, sighting) : undefined;
	if (first) return first;

	const known = findFree(journal, sighting);
	if (known) {
		// The background host starts a killed process again, in the same run.
		const run = known.id === launched?.id ? (known.run?.id ?? known.ended?.run) : undefined;
		return bind(known.id, run ?? chooseRun(journal, process), sighting);
	}

	const source = origin?.conversation ? sessionOfConversation(journal, origin.conversation) : origin && launched;
	if (!source) return create(journal, chooseRun(journal, process), sighting);
	// The new process has its source's hooks, though the list may show it before any has fired.
	const heir = {...sighting, hooked: sighting.hooked || Boolean((source.run ?? source.ended)?.hooked)};
	if (origin?.by === 'move') return move(journal, source, heir);
	return create(journal, chooseRun(journal, process), heir, {session: source, via: 'branch'});
}
