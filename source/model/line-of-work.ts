// A line of work is the chain of sessions that handoffs, clears and branches join. It is followed backwards only.
import {getHandoff, type Handoff} from './handoffs/handoff.js';
import type {Journal} from './journal.js';
import {getSession, type Session} from './sessions/session.js';

/** A session of a line. What it said after `until` is not of the line, since a fork is independent of its source. */
export type LineStop = {session: Session; until?: number};

/** The handoffs that a session was started on, or has fetched. */
export const listReceived = (journal: Journal, {id}: Session) =>
	Object.values(journal.handoffs).filter(handoff => handoff.receivers.includes(id) && handoff.source !== id);

/** When a handoff last took in what its source had said. */
export const takenAt = (handoff: Handoff) => handoff.writtenAt ?? handoff.createdAt;

/** A line goes on through a session that was forgotten. */
export const getLineSession = (journal: Journal, id = ''): Session | undefined =>
	journal.sessions[id] ?? journal.forgotten[id];

function findStopBefore(journal: Journal, session: Session): LineStop | undefined {
	const source = getLineSession(journal, session.source?.session);
	if (!source) return undefined;
	const handoff = session.source?.via === 'handoff' ? getHandoff(journal, session.handoff) : undefined;
	return {session: source, until: handoff ? takenAt(handoff) : session.createdAt};
}

/** A session and all before it on its line, oldest first, back to where the line last came to this machine. */
export function listOwnStops(journal: Journal, session: Session): LineStop[] {
	const stops = new Map<string, LineStop>();
	let stop: LineStop | undefined = {session};
	while (stop && !stops.has(stop.session.id)) {
		stops.set(stop.session.id, stop);
		stop = findStopBefore(journal, stop.session);
	}
	return [...stops.values()].filter(each => !journal.forgotten[each.session.id]).reverse();
}

/** The line of a handoff from another machine. A session that is not in this journal has only a name, and stored words. */
function listRemoteStops(journal: Journal, handoff: Handoff | undefined): LineStop[] {
	const sessions = handoff?.origin?.past?.sessions.filter(({id}) => !journal.forgotten[id]) ?? [];
	return sessions.map(({id, name, until}) => {
		const standIn = {id, name, cwd: '', args: [], createdAt: until, changedAt: until, prompted: true};
		return {session: journal.sessions[id] ?? {...standIn, conversations: []}, until};
	});
}

/** The sessions of other machines whose conversations came here with a handoff. */
export function listRemoteSessions(journal: Journal): Session[] {
	const stops = Object.values(journal.handoffs).flatMap(handoff => listRemoteStops(journal, handoff));
	const sessions = new Map(stops.map(({session}) => [session.id, session]));
	return [...sessions.values()].filter(({id}) => !journal.sessions[id]);
}

/** A session and all before it on its line, oldest first. */
export function listLineStops(journal: Journal, session: Session): LineStop[] {
	const own = listOwnStops(journal, session);
	const before = listRemoteStops(journal, getHandoff(journal, own[0]?.session.handoff));
	return [...before.filter(stop => !own.some(each => each.session === stop.session)), ...own];
}

/** The handoff before this one on its line: the last that its source, or a session before that, received. */
export function findPrevious(journal: Journal, handoff: Handoff): Handoff | undefined {
	const knownHere = handoff.origin?.past?.handoffs.flatMap(id => journal.handoffs[id] ?? []);
	if (knownHere) return knownHere.findLast(({createdAt}) => createdAt < handoff.createdAt);
	const seen = new Set<Session>();
	let session = getSession(journal, handoff.source);
	while (session && !seen.has(session)) {
		const received = getHandoff(journal, session.handoff);
		const isForgotten = journal.forgotten[received?.source ?? ''] !== undefined;
		if (received && !isForgotten && received.createdAt < handoff.createdAt) return received;
		seen.add(session);
		session = getLineSession(journal, session.source?.session);
	}
	return undefined;
}

/** A handoff and all before it on its line, oldest first. */
export function listLineHandoffs(journal: Journal, handoff: Handoff): Handoff[] {
	const line: Handoff[] = [];
	for (let next: Handoff | undefined = handoff; next; next = findPrevious(journal, next)) line.unshift(next);
	return line;
}

/** The newest sessions of the lines that any of these handoffs is on. */
export function listLineEnds(journal: Journal, handoffs: readonly Handoff[]): Session[] {
	const sessions = Object.values(journal.sessions);
	const onLine = new Set(handoffs.flatMap(handoff => handoff.receivers));
	// A session is recorded after its source.
	for (const {id, source} of sessions) if (source && onLine.has(source.session)) onLine.add(id);
	const sources = new Set(sessions.map(({source}) => source?.session));
	return sessions.filter(({id, run, hidden}) => onLine.has(id) && !hidden && (run || !sources.has(id)));
}
