// A handoff moves the sources: this reads the user's words and the conversation, in one pass over each transcript.
import {join} from 'node:path';
import {setFlagsFromString} from 'node:v8';
import type {Transcript} from '../../agents/transcript.js';
import {EntryReader, type SessionEntry} from '../../documents/conversation/entries.js';
import {readEntryFile, startEntryFile} from '../../documents/conversation/entry-file.js';
import {mergeWords} from '../../documents/conversation/merge-words.js';
import {inBatches, redactEntries} from '../../documents/conversation/redact-entries.js';
import {WordBudget} from '../../documents/conversation/word-budget.js';
import {writeWordsPart} from '../../documents/conversation/words-part.js';
import {Redactor} from '../../documents/secrets/redact.js';
import type {Sources} from '../../documents/write/compose.js';
import {addEvent, startSummary, type TranscriptSummary} from '../../documents/write/transcript-summary.js';
import {conversationFileName, wordsFileName} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {listFolder, remove, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {day, isWithin} from '../../text/time.js';
import {type Notes, notesAsEntries, type TranscriptPart, traceLine} from './trace-line.js';

export type SourceRequest = {
	/** The session that the document is written from. */
	session?: Session;
	transcript?: Transcript;
	notes?: Notes;
	/** The handoff that this one is the next generation of. */
	earlierGeneration?: Handoff;
	/** Commands whose runs are to be kept, however long the conversation. */
	claimedCommands?: ReadonlySet<string>;
};

type Pass = {
	summary: TranscriptSummary;
	/** It counts the secrets of the document, which holds the user's words and little else of the conversation. */
	redactor: Redactor;
	addToConversation?: (entries: SessionEntry[]) => void;
};

/** The entries of a transcript. On the way, its events go into the summary; of an earlier session, only its work. */
function* readPart({session, transcript, until}: TranscriptPart, isOwn: boolean, {summary}: Pass) {
	const reader = new EntryReader();
	const {id, name} = session;
	for (const event of transcript.events()) {
		if (event.at > (until ?? event.at)) break;
		for (const entry of reader.read(event)) yield Object.assign(entry, {session: {id, name}});
		if (isOwn) addEvent(summary, event, reader.turn);
		else if (event.kind === 'command' || event.kind === 'edit') addEvent(summary, event);
	}
	if (isOwn) for (const event of transcript.subagentEvents()) addEvent(summary, event);
}

/** Yields the user's words of some transcripts, redacted, and writes their conversation as it goes. */
async function* readWords(earlier: TranscriptPart[], own: TranscriptPart[], pass: Pass): AsyncGenerator<SessionEntry> {
	const isUsers = (entry: SessionEntry) => entry.role === 'user';
	for (const part of [...earlier, ...own]) {
		const session = {id: part.session.id, name: await pass.redactor.clean(part.session.name)};
		for (const batch of inBatches(readPart({...part, session}, own.includes(part), pass))) {
			const words = await redactEntries(batch.filter(isUsers), pass.redactor);
			yield* words;
			if (!pass.addToConversation) continue;
			const others = await redactEntries(
				batch.filter(entry => !isUsers(entry)),
				new Redactor(),
			);
			pass.addToConversation(batch.flatMap(entry => (isUsers(entry) ? words : others).shift() ?? []));
		}
	}
}

const largeTranscript = 100_000_000;

/** Reads all that a document is made from. With a `folder`, the files that go beside the document are written there. */
export async function readSources(project: Project, request: SourceRequest, folder?: string): Promise<Sources> {
	const {session, transcript, earlierGeneration} = request;
	const seen = transcript && {at: Date.now(), bytes: tryStat(transcript.path)?.size ?? 0};
	// V8 lets its heap grow fourfold between collections, which on a long read is most of the memory used.
	if (seen && seen.bytes > largeTranscript) setFlagsFromString('--heap-growing-percent=20');
	const past = await traceLine(project, {session, hasTranscript: transcript !== undefined, earlierGeneration});
	const own = transcript ? [{session: session ?? {id: '-', name: 'of the given transcript'}, transcript}] : [];

	const pass: Pass = {summary: startSummary(request.claimedCommands), redactor: new Redactor()};
	const hasConversation = own.length + past.transcripts.length > 0;
	if (folder && hasConversation && readSettings().keepConversation) {
		pass.addToConversation = startEntryFile(join(folder, conversationFileName), 'The conversation');
	}
	const addToWordsFile = folder && startEntryFile(join(folder, wordsFileName), "All of the user's words");

	const notes = [...past.notes, ...(request.notes ? notesAsEntries(request.notes) : [])];
	const inherited = [...past.wordFiles].map(readEntryFile);
	const streams = [...inherited, readWords(past.transcripts, own, pass), await redactEntries(notes, pass.redactor)];
	const budget = new WordBudget();
	for await (const entry of mergeWords(streams)) {
		budget.add(entry);
		if (addToWordsFile) addToWordsFile([entry]);
	}

	return {
		transcript,
		seen,
		conversation: pass.summary,
		words: writeWordsPart(budget.choose(), {gaps: past.gaps, isStored: folder !== undefined}),
		hasConversationFile: pass.addToConversation !== undefined,
		earlierDocuments: past.documents,
		previous: past.previous,
		redactor: pass.redactor,
	};
}

/** Runs a step with a folder in which to gather the files for a document, and removes the folder afterwards. */
export async function withStagingFolder<T>(project: Project, step: (folder: string) => Promise<T>): Promise<T> {
	const parent = join(project.store, 'staging');
	// A writer that was killed leaves its folder behind.
	for (const left of listFolder(parent).map(name => join(parent, name))) {
		if (!isWithin(day, Math.floor(tryStat(left)?.mtimeMs ?? 0), Date.now())) remove(left);
	}
	const folder = join(parent, newId());
	try {
		return await step(folder);
	} finally {
		remove(folder);
	}
}
