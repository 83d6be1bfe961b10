// Which note is for which session. A note is a handoff that was saved, not forked.
import {findTopFolder} from '../git/checkout.js';
import {documentExists, firstLineDelivered, type Handoff} from '../model/handoffs/handoff.js';
import {currentHandoffs} from '../model/handoffs/tasks.js';
import type {Journal} from '../model/journal.js';
import {getSession, liveConversation, type Session} from '../model/sessions/session.js';
import {isAlive} from '../system/process.js';

/** A session, or a command at a shell, which has only a folder. */
type Reader = {cwd: string; id?: string};

/** It is fixed, so that nothing of a note reaches a session that has not asked for it. */
export const startNotice =
	"A handover note is waiting. Fetch it with Forkline's handover_get tool before you do anything else.";

/** The open session that goes on from a session, through any `/clear`. */
export function openHolder(journal: Journal, id: string | undefined): Session | undefined {
	const session = getSession(journal, id);
	if (!session) return undefined;
	const holder = liveConversation(journal, session);
	return holder.run?.process && isAlive(holder.run.process) ? holder : undefined;
}

export const isUnread = (note: Handoff) => !firstLineDelivered(note) && note.receivers.length === 0;

function isReadersOwn(journal: Journal, note: Handoff, {id}: Reader): boolean {
	if (id === undefined) return false;
	return note.receivers.includes(id) || openHolder(journal, note.source)?.id === id;
}

/** A note from a shell is for anyone. A session's note is for its folder, once that session has ended. */
function isUnclaimed(journal: Journal, note: Handoff, reader: Reader): boolean {
	if (!note.source) return true;
	return !openHolder(journal, note.source) && findTopFolder(note.cwd) === findTopFolder(reader.cwd);
}

/** The newest note of each task that a reader may have, the best last: its own, then the unread, then the newest. */
export function notesFor(journal: Journal, reader: Reader): Handoff[] {
	const notes = currentHandoffs(journal).filter(({note}) => note);
	const newestOfEachTask = new Map(notes.map(note => [note.task, note]));
	const rank = (note: Handoff) => (isReadersOwn(journal, note, reader) ? 2 : 0) + (isUnread(note) ? 1 : 0);
	return [...newestOfEachTask.values()]
		.filter(note => isReadersOwn(journal, note, reader) || isUnclaimed(journal, note, reader))
		.filter(documentExists)
		.sort((one, other) => rank(one) - rank(other) || (one.writtenAt ?? 0) - (other.writtenAt ?? 0));
}

/** The ids of a session, and of the conversations that its process held before a `/clear` or `/branch`. */
function listEarlierSelves(journal: Journal, session: Session): Set<string> {
	const ids = new Set([session.id]);
	for (const id of ids) {
		const source = journal.sessions[id]?.source;
		if (!source || source.via === 'handoff') continue;
		if (openHolder(journal, source.session)?.id === session.id) ids.add(source.session);
	}
	return ids;
}

/** The task of a session's line of work: that of the last handoff that the line saved or received. */
export function findLineTask(journal: Journal, session: Session): string | undefined {
	const ids = listEarlierSelves(journal, session);
	const isSaved = ({note, source}: Handoff) => note && source !== undefined && ids.has(source);
	const isOurs = (handoff: Handoff) => isSaved(handoff) || handoff.receivers.some(receiver => ids.has(receiver));
	const handoffs = Object.values(journal.handoffs);
	const task = handoffs.findLast(isOurs)?.task;
	// Two receivers of one handoff are two lines, and the first to save keeps the task.
	const latest = handoffs.findLast(handoff => handoff.task === task);
	return latest && isOurs(latest) ? task : undefined;
}
