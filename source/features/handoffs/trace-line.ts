// Finds where each part of a line of work's past can be read: in Forkline's store, or else in a transcript.

import {findSavedConversation, getAgent} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import type {SessionEntry} from '../../documents/conversation/entries.js';
import {describeSession} from '../../documents/conversation/quote-words.js';
import {copyPath, keptGenerations} from '../../documents/write/generations.js';
import {wordsPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {type Journal, readJournal} from '../../model/journal.js';
import {listLineStops, listReceived, takenAt} from '../../model/line.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';

export type TranscriptPart = {session: SessionEntry['session']; transcript: Transcript; until?: number};

export type LinePast = {
	/** The store's copies of earlier documents, oldest first. Their sidecars and evidence lie beside them. */
	documents: string[];
	/** The store's files of the user's words. */
	wordFiles: Set<string>;
	/** The transcripts of earlier sessions that no such copy covers, oldest first. */
	transcripts: TranscriptPart[];
	/** What was given with earlier handoffs that have no such copy. */
	notes: SessionEntry[];
	/** A sentence for each session whose words cannot be had. */
	gaps: string[];
	previous?: Handoff;
};

export type Notes = {texts: (string | undefined)[]; byAgent?: boolean; at: number};

export function notesAsEntries({texts, byAgent, at}: Notes): SessionEntry[] {
	const form = byAgent ? 'agent-notes' : 'notes';
	const session = {id: '-', name: 'notes'};
	return texts.flatMap(text => (text?.trim() ? [{turn: 0, role: 'user', form, at, text, session}] : []));
}

export const forkNotes = ({goal, notes, byAgent, createdAt}: Handoff): Notes => ({
	texts: [goal, notes],
	byAgent,
	at: createdAt,
});

class Tracer {
	readonly past: LinePast = {documents: [], wordFiles: new Set(), transcripts: [], notes: [], gaps: []};
	private readonly visited = new Set<string>();

	constructor(
		private readonly project: Project,
		private readonly journal: Journal,
	) {}

	/** Takes in a handoff's copy. Returns whether that holds the words of its line, as those of earlier releases do not. */
	addCopy(handoff: Handoff, {withWords = true} = {}): boolean {
		const generation = keptGenerations(this.project, handoff).at(-1);
		if (generation === undefined) return false;
		const copy = copyPath(this.project, handoff, generation);
		if (!this.past.documents.includes(copy)) this.past.documents.push(copy);
		const hasWords = tryStat(wordsPath(copy)) !== undefined;
		if (hasWords && withWords) this.past.wordFiles.add(wordsPath(copy));
		return hasWords;
	}

	private async addReceived(handoff: Handoff): Promise<void> {
		if (this.addCopy(handoff)) return;
		const source = getSession(this.journal, handoff.source);
		if (source) await this.addSession(source, takenAt(handoff));
		this.past.notes.push(...notesAsEntries(forkNotes(handoff)));
	}

	private findLastNote({id}: Session, until = Number.POSITIVE_INFINITY): Handoff | undefined {
		const handoffs = Object.values(this.journal.handoffs);
		return handoffs.findLast(each => each.note && each.source === id && !each.pruned && takenAt(each) <= until);
	}

	/** Takes in all that came before a session's own conversation. Returns whether a note of its own covers that too. */
	async addBefore(session: Session, until?: number): Promise<boolean> {
		this.visited.add(session.id);
		const note = this.findLastNote(session, until);
		const isCovered = note !== undefined && this.addCopy(note);
		const source = getSession(this.journal, session.source?.session);
		if (source && !isCovered && !this.visited.has(source.id)) {
			if (session.source?.via === 'clear') await this.addSession(source, until);
			// A branch's transcript starts with a copy of its source's.
			if (session.source?.via === 'branch') await this.addBefore(source, session.createdAt);
		}
		for (const handoff of listReceived(this.journal, session)) {
			const receivedAt = handoff.receipts[session.id] ?? handoff.createdAt;
			const isInNote = isCovered && receivedAt < takenAt(note);
			if (!isInNote && receivedAt <= (until ?? receivedAt)) await this.addReceived(handoff);
		}
		return isCovered;
	}

	private async addSession(session: Session, until?: number): Promise<void> {
		if (this.visited.has(session.id)) return;
		const hasNote = await this.addBefore(session, until);
		const saved = await findSavedConversation(session);
		if (saved) this.past.transcripts.push({session, transcript: saved.transcript, until});
		else this.addGap(session, hasNote);
	}

	addGap(session: Session, hasNote: boolean): void {
		const agent = getAgent(session.agent);
		if (agent.transcripts && !session.prompted) return;
		const cause = agent.transcripts ? 'its transcript is gone' : `Forkline cannot read ${agent.title}'s conversations`;
		const extent = hasNote ? ' after its last note' : '';
		this.past.gaps.push(`What the user said in ${describeSession(session)}${extent} is missing: ${cause}.`);
	}
}

type Writer = {session?: Session; hasTranscript: boolean; earlierGeneration?: Handoff};

/** All of a line of work that came before the writer's own conversation. */
export async function traceLine(
	project: Project,
	{session, hasTranscript, earlierGeneration}: Writer,
): Promise<LinePast> {
	const journal = readJournal(project);
	const tracer = new Tracer(project, journal);
	if (session) {
		const hasNote = await tracer.addBefore(session);
		if (!hasTranscript) tracer.addGap(session, hasNote);
	}
	// Once a task's handoff has been put away, the next document under that name is other work.
	if (earlierGeneration) tracer.addCopy(earlierGeneration, {withWords: earlierGeneration.archivedAt === undefined});
	const stops = session ? listLineStops(journal, session) : [];
	const previous = getHandoff(journal, stops.findLast(stop => stop.session.handoff)?.session.handoff);
	return {...tracer.past, previous};
}
