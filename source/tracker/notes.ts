import {findTopFolder} from '../git/checkout.js';
import {documentExists, firstLineDelivered, type Handoff} from '../model/handoffs/handoff.js';
import {currentHandoffs} from '../model/handoffs/tasks.js';
import type {Journal} from '../model/journal.js';
import {liveConversation, type Session} from '../model/sessions/session.js';
import {isAlive} from '../system/process.js';

/** It is fixed, so that nothing of a note reaches a session that has not asked for it. */
export const startNotice =
	"A handover note is waiting. Fetch it with Forkline's handover_get tool before you do anything else.";

/** The open session that goes on from one, through any `/clear`. */
export function openHolder(journal: Journal, id: string | undefined): Session | undefined {
	const session = journal.sessions[id ?? ''];
	const holder = session && liveConversation(journal, session);
	return holder?.run?.process && isAlive(holder.run.process) ? holder : undefined;
}

/** A note is its saver's own while that is open; after that it is for its folder. One from a shell is for anyone. */
function isFor(journal: Journal, note: Handoff, reader: Pick<Session, 'cwd'> & {id?: string}): boolean {
	if (!note.source) return true;
	const holder = openHolder(journal, note.source);
	return holder ? holder.id === reader.id : findTopFolder(note.cwd) === findTopFolder(reader.cwd);
}

/** The newest note of each task that a reader may have, the best last: its own, then the unread, then the newest. */
export function notesFor(journal: Journal, reader: Pick<Session, 'cwd'> & {id?: string}): Handoff[] {
	const notes = currentHandoffs(journal).filter(({note}) => note);
	const newest = [...new Map(notes.map(note => [note.task, note])).values()];
	const isOwn = (note: Handoff) =>
		reader.id !== undefined &&
		(note.receivers.includes(reader.id) || openHolder(journal, note.source)?.id === reader.id);
	const rank = (note: Handoff) => Number(isOwn(note)) * 2 + Number(isUnread(note));
	return newest
		.filter(note => (isOwn(note) || isFor(journal, note, reader)) && documentExists(note))
		.sort((one, other) => rank(one) - rank(other) || (one.writtenAt ?? 0) - (other.writtenAt ?? 0));
}

export const isUnread = (note: Handoff) => !firstLineDelivered(note) && note.receivers.length === 0;

/** The task of a session's line of work: that of the last handoff that it, or the conversation before its `/clear`, saved or received. */
export function taskOfLine(journal: Journal, session: Session): string | undefined {
	const line = new Set([session]);
	for (const {source} of line) {
		const before = source?.via === 'handoff' ? undefined : journal.sessions[source?.session ?? ''];
		if (before && openHolder(journal, before.id) === session) line.add(before);
	}
	const ids = new Set([...line].map(({id}) => id));
	const isOurs = ({note, source, receivers}: Handoff) =>
		(note && ids.has(source ?? '')) || receivers.some(receiver => ids.has(receiver));
	const handoffs = Object.values(journal.handoffs);
	const task = handoffs.findLast(isOurs)?.task;
	// Two receivers of one handoff are two lines, and the first to save keeps the task.
	const latest = handoffs.findLast(handoff => handoff.task === task);
	return latest && isOurs(latest) ? task : undefined;
}
