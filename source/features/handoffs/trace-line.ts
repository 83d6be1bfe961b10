// Finds where each part of a line of work's past can be read: in Forkline's store, or else in a transcript.

import {findSavedConversation, getAgent} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import type {SessionEntry} from '../../documents/conversation/entries.js';
import {describeSession} from '../../documents/conversation/user-words.js';
import {copyPath, keptGenerations} from '../../documents/generations.js';
import {readDocument} from '../../documents/parse/read.js';
import {readSidecar} from '../../documents/sidecar.js';
import type {Sources} from '../../documents/write/compose.js';
import {keptHandoffs} from '../../model/find.js';
import {conversationPath, wordsPath} from '../../model/handoffs/folder.js';
import {getHandoff, type Handoff} from '../../model/handoffs/handoff.js';
import {type Journal, readJournal} from '../../model/journal.js';
import {getLineSession, listLineStops, listReceived, takenAt} from '../../model/line-of-work.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {findStored, listCopies} from '../recall/conversations.js';

/** What a session said up to a time: in its transcript, or in a file of entries that Forkline stored. */
export type ConversationPart = {session: SessionEntry['session']; until?: number} & (
	| {transcript: Transcript}
	| {stored: string; isWordsOnly: boolean}
);

export type LinePast = {
	/** The store's copies of earlier documents, oldest first. Their sidecars and evidence lie beside them. */
	documents: string[];
	/** The store's files of the user's words. */
	wordFiles: Set<string>;
	/** The conversations of earlier sessions that no such copy covers, oldest first. */
	conversations: ConversationPart[];
	/** What was stored of the writer's own conversation, as far as its transcript no longer holds that. */
	own: ConversationPart[];
	keptText?: Sources['keptText'];
	/** What was given with earlier handoffs that have no such copy. */
	notes: SessionEntry[];
	/** A sentence for each session whose words cannot be had. */
	gaps: string[];
	previous?: Handoff;
};

export type Notes = {texts: (string | undefined)[]; byAgent?: boolean; at: number};

export function notesAsEntries({texts, byAgent, at}: Notes): SessionEntry[] {
	const speaker = byAgent
		? ({role: 'message', form: 'agent-notes'} as const)
		: ({role: 'user', form: 'notes'} as const);
	const session = {id: '-', name: 'notes'};
	return texts.flatMap(text => (text?.trim() ? [{turn: 0, ...speaker, at, text, session}] : []));
}

export const forkNotes = ({goal, notes, byAgent, createdAt}: Handoff): Notes => ({
	texts: [goal, notes],
	byAgent,
	at: createdAt,
});

class Tracer {
	readonly past: LinePast = {documents: [], wordFiles: new Set(), conversations: [], own: [], notes: [], gaps: []};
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
		const source = getLineSession(this.journal, handoff.source);
		if (source) await this.addSession(source, takenAt(handoff));
		this.past.notes.push(...notesAsEntries(forkNotes(handoff)));
	}

	private findLastNote({id}: Session, until = Number.POSITIVE_INFINITY): Handoff | undefined {
		const handoffs = Object.values(this.journal.handoffs);
		return handoffs.findLast(each => each.note && each.source === id && !each.pruned && takenAt(each) <= until);
	}

	/** Takes in all that came before a session's own conversation. */
	async addBefore(session: Session, until?: number): Promise<void> {
		this.visited.add(session.id);
		const note = this.findLastNote(session, until);
		const isCovered = note !== undefined && this.addCopy(note);
		const source = getLineSession(this.journal, session.source?.session);
		if (source && !isCovered && !this.visited.has(source.id)) {
			if (session.source?.via === 'clear') await this.addSession(source, until);
			if (session.source?.via === 'branch') await this.addBranched(session, source);
		}
		for (const handoff of listReceived(this.journal, session)) {
			const receivedAt = handoff.receipts[session.id] ?? handoff.createdAt;
			const isInNote = isCovered && receivedAt < takenAt(note);
			if (!isInNote && receivedAt <= (until ?? receivedAt)) await this.addReceived(handoff);
		}
	}

	/** A branch's conversation starts with a copy of its source's, so the source's is needed only once that is lost. */
	private async addBranched(branch: Session, source: Session): Promise<void> {
		const hasCopy = (await findSavedConversation(branch)) ?? (await this.findStored(branch));
		if (hasCopy) await this.addBefore(source, branch.createdAt);
		else await this.addSession(source, branch.createdAt);
	}

	private async addSession(session: Session, until?: number): Promise<void> {
		if (this.visited.has(session.id)) return;
		await this.addBefore(session, until);
		const saved = await findSavedConversation(session);
		const parts = saved ? [{session, transcript: saved.transcript, until}] : await this.recover(session, until);
		this.past.conversations.push(...parts);
	}

	/** Only the store's copies count, since anyone can write beside a document. */
	private listCopied = () => keptHandoffs(this.journal).filter(each => listCopies(this.project, each).length > 0);

	private async findStored({id}: Session) {
		return (await findStored(this.project, this.listCopied(), [id])).get(id);
	}

	/** What was stored of a session whose transcript is gone. Says what may be missing from that. */
	async recover(session: Session, until?: number): Promise<ConversationPart[]> {
		const stored = this.journal.forgotten[session.id] ? undefined : await this.findStored(session);
		const written = this.listCopied().filter(({source}) => source === session.id);
		const inTime = written.filter(each => takenAt(each) <= (until ?? Number.POSITIVE_INFINITY));
		// The checks and the changed files of a conversation are in the sidecar of its last handoff.
		for (const handoff of inTime.slice(-1)) this.addCopy(handoff, {withWords: false});
		if (!stored) {
			this.addGap(session);
			return [];
		}
		// Once conversations are no longer kept, the words reach further than the last one that was.
		const isWordsOnly = stored.source.kind === 'words';
		const later = written.findLast(each => !isWordsOnly && takenAt(each) > takenAt(stored.handoff));
		const laterWords = later && listCopies(this.project, later).map(wordsPath).findLast(tryStat);
		const last = laterWords ? later : stored.handoff;
		if (takenAt(last) < (until ?? Number.POSITIVE_INFINITY)) {
			const kind = last.note ? 'note' : 'handoff';
			this.past.gaps.push(
				`The transcript of ${describeSession(session)} is gone, so anything said there after its last ${kind} is not here.`,
			);
		}
		const whole = {session, stored: stored.source.path, isWordsOnly, until};
		return laterWords ? [whole, {...whole, stored: laterWords, isWordsOnly: true}] : [whole];
	}

	private addGap(session: Session): void {
		if (this.journal.forgotten[session.id]) {
			this.past.gaps.push('What the user said in one session of this line was forgotten at their request.');
			return;
		}
		const agent = getAgent(session.agent);
		if (agent.transcripts && !session.prompted) return;
		const cause = agent.transcripts ? 'its transcript is gone' : `Forkline cannot read ${agent.title}'s conversations`;
		this.past.gaps.push(`What the user said in ${describeSession(session)} is missing: ${cause}.`);
	}

	/** The store's copies of the documents that were written from a session, oldest first, with their sidecars. */
	private listWritten({id}: Session) {
		return this.listCopied()
			.filter(({source}) => source === id)
			.toSorted((one, other) => takenAt(one) - takenAt(other))
			.flatMap(handoff => listCopies(this.project, handoff).map(copy => ({handoff, copy, ...readSidecar(copy)})));
	}

	/** A draft that was made with no transcript has nothing of its own to keep. */
	keepText(session: Session): void {
		const richest = this.listWritten(session).findLast(({sidecar}) => sidecar?.source || sidecar?.author !== 'draft');
		if (!richest?.sidecar) return;
		const {handoff, copy, sidecar} = richest;
		this.past.keptText = {text: readDocument(copy), handoff: handoff.id, writtenAt: sidecar.writtenAt};
		if (!this.past.documents.includes(copy)) this.past.documents.push(copy);
	}

	/** An agent whose transcript is deleted while it runs goes on in a new file, which lacks the start. */
	recoverStart(session: Session, transcript: Transcript): ConversationPart[] {
		const born = tryStat(transcript.path)?.birthtimeMs ?? 0;
		const last = this.listWritten(session).findLast(({sidecar}) => sidecar?.source?.transcript === transcript.path);
		if (!last?.sidecar) return [];
		const hasOlder = this.listWritten(session).some(({sidecar}) => Date.parse(sidecar?.writtenAt ?? '') < born);
		const stored = hasOlder ? [conversationPath(last.copy), wordsPath(last.copy)].find(tryStat) : undefined;
		if (!stored) return [];
		for (const {at} of transcript.events()) {
			if (at > 0) return [{session, stored, isWordsOnly: stored === wordsPath(last.copy), until: at - 1}];
		}
		return [{session, stored, isWordsOnly: stored === wordsPath(last.copy)}];
	}
}

type Writer = {session?: Session; transcript?: Transcript; earlierGeneration?: Handoff};

/** All of a line of work that came before the writer's own transcript. */
export async function traceLine(project: Project, {session, transcript, earlierGeneration}: Writer): Promise<LinePast> {
	const journal = readJournal(project);
	const tracer = new Tracer(project, journal);
	if (session) {
		await tracer.addBefore(session);
		if (!transcript && getAgent(session.agent).transcripts) tracer.keepText(session);
		tracer.past.own = transcript ? tracer.recoverStart(session, transcript) : await tracer.recover(session);
	}
	// Once a task's handoff has been put away, the next document under that name is other work.
	if (earlierGeneration) tracer.addCopy(earlierGeneration, {withWords: earlierGeneration.archivedAt === undefined});
	const stops = session ? listLineStops(journal, session) : [];
	const previous = getHandoff(journal, stops.findLast(stop => stop.session.handoff)?.session.handoff);
	return {...tracer.past, previous: journal.forgotten[previous?.source ?? ''] ? undefined : previous};
}
