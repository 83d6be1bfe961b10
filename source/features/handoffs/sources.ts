// A handoff moves the sources: this reads the user's words and the conversation, in one pass over each transcript.

import {join} from 'node:path';
import {setFlagsFromString} from 'node:v8';
import type {Transcript} from '../../agents/transcript.js';
import {
	type Entry,
	EntryReader,
	inBatches,
	isFromUser,
	redactEntries,
	type SessionEntry,
} from '../../documents/conversation/entries.js';
import {readEntryFile, startEntryFile} from '../../documents/conversation/entry-file.js';
import {ReplyContext} from '../../documents/conversation/replies.js';
import {addEvent, startSummary, type TranscriptSummary} from '../../documents/conversation/transcript-summary.js';
import {mergeWords, writeAgentsPart} from '../../documents/conversation/user-words.js';
import {listWordParagraphs, WordBudget} from '../../documents/conversation/word-budget.js';
import {shorten} from '../../documents/format.js';
import {Redactor} from '../../documents/secrets/redact.js';
import type {Sources} from '../../documents/write/compose.js';
import {conversationFileName, wordsFileName} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {listFolder, remove, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {day, isWithin} from '../../text/time.js';
import {type ConversationPart, type Notes, notesAsEntries, traceLine} from './trace-line.js';

export type SourceRequest = {
	/** The session that the document is written from. */
	session?: Session;
	transcript?: Transcript;
	/** An agent gave the transcript, and it is no session's that Forkline knows, so it may be of the agent's making. */
	isUnverified?: boolean;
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
	unverified?: ConversationPart;
	addToConversation?: (entries: SessionEntry[]) => void;
};

/** The entries of a transcript. On the way, its events go into the summary; of an earlier session, only its work. */
function* readTranscript(transcript: Transcript, until: number | undefined, isOwn: boolean, {summary}: Pass) {
	const reader = new EntryReader();
	for (const event of transcript.events()) {
		if (event.at > (until ?? event.at)) break;
		if (event.kind !== 'restored') yield* reader.read(event);
		if (isOwn) addEvent(summary, event, reader.turn);
		else if (['command', 'edit', 'call', 'result'].includes(event.kind)) addEvent(summary, event);
	}
	if (isOwn) for (const event of transcript.subagentEvents()) addEvent(summary, event);
}

const eventKinds: Partial<Record<Entry['role'], 'prompt' | 'reply' | 'summary'>> = {
	user: 'prompt',
	assistant: 'reply',
	summary: 'summary',
};

/** The entries of one session in a stored file. Of its work, only a sidecar tells enough. */
function* readStored(path: string, {session, until}: ConversationPart, after: number, summary?: TranscriptSummary) {
	for (const entry of readEntryFile(path)) {
		const {role, text, at} = entry;
		if (entry.session.id !== session.id || at > (until ?? at) || at <= after) continue;
		yield entry;
		const kind = eventKinds[role];
		if (summary && kind && !entry.takenBack) addEvent(summary, {kind, text, at: 0, offset: 0}, entry.turn);
	}
}

/** What was said in the user's place: by the user, or by an agent that started the session or passed on notes. */
const isByAgent = ({form}: Entry) => form === 'agent-notes' || form === 'agent-prompt';
const isWord = (entry: Entry) => isFromUser(entry) || isByAgent(entry) || entry.role === 'teammate';

/** Yields the words of some conversations, redacted, and writes those conversations as it goes. */
async function* readWords(
	earlier: ConversationPart[],
	own: ConversationPart[],
	pass: Pass,
): AsyncGenerator<SessionEntry> {
	const reached = new Map<string, number>();
	for (const part of [...earlier, ...own]) {
		const session = {id: part.session.id, name: await pass.redactor.clean(part.session.name)};
		const isOwn = own.includes(part);
		const entries =
			'stored' in part
				? readStored(part.stored, part, reached.get(session.id) ?? -1, isOwn ? pass.summary : undefined)
				: readTranscript(part.transcript, part.until, isOwn, pass);
		const replies = new ReplyContext();
		for (const read of inBatches<Entry>(entries)) {
			const batch = read.map(entry => Object.assign(entry, {session}));
			reached.set(session.id, batch.at(-1)?.at ?? 0);
			const said = batch.map(entry => replies.add(entry)).filter(isWord);
			const words = await redactEntries(said, pass.redactor);
			yield* part === pass.unverified ? words.map(asUnverified) : words;
			if (!pass.addToConversation) continue;
			const others = await redactEntries(
				batch.filter(entry => !isWord(entry)),
				new Redactor(),
			);
			const bare = words.map(entry => (entry.form === 'reply' ? {...entry, form: undefined, about: undefined} : entry));
			const all = batch.flatMap(entry => (isWord(entry) ? bare : others).shift() ?? []);
			pass.addToConversation(part === pass.unverified ? all.map(asUnverified) : all);
		}
	}
}

const asUnverified = (entry: SessionEntry): SessionEntry =>
	isFromUser(entry) ? {...entry, role: 'message', form: 'agent-notes', about: "in a transcript, as the user's"} : entry;

/** In bytes: as much as a goal can have. */
const longestByAgent = 4000;

const largeTranscript = 100_000_000;

/** Reads all that a document is made from. With a `folder`, the files that go beside the document are written there. */
export async function readSources(project: Project, request: SourceRequest, folder?: string): Promise<Sources> {
	const {session, transcript, earlierGeneration} = request;
	const seen = transcript && {at: Date.now(), bytes: tryStat(transcript.path)?.size ?? 0};
	// V8 lets its heap grow fourfold between collections, which on a long read is most of the memory used.
	if (seen && seen.bytes > largeTranscript) setFlagsFromString('--heap-growing-percent=20');
	const past = await traceLine(project, {session, transcript, earlierGeneration});
	const present = transcript && {session: session ?? {id: '-', name: 'of the given transcript'}, transcript};
	const own = present ? [...past.own, present] : past.own;

	const pass: Pass = {summary: startSummary(request.claimedCommands), redactor: new Redactor()};
	if (request.isUnverified) pass.unverified = present;
	const hasConversation = [...past.conversations, ...own].some(part => !('stored' in part && part.isWordsOnly));
	if (folder && hasConversation && readSettings().keepConversation) {
		pass.addToConversation = startEntryFile(join(folder, conversationFileName), 'The conversation');
	}
	const addToWordsFile = folder && startEntryFile(join(folder, wordsFileName), "All of the user's words");

	const notes = [...past.notes, ...(request.notes ? notesAsEntries(request.notes) : [])];
	const inherited = [...past.wordFiles].map(readEntryFile);
	const streams = [...inherited, readWords(past.conversations, own, pass), await redactEntries(notes, pass.redactor)];
	const budget = new WordBudget();
	const byAgents: SessionEntry[] = [];
	for await (const entry of mergeWords(streams)) {
		if (isByAgent(entry)) byAgents.push({...entry, text: shorten(entry.text, longestByAgent)});
		else budget.add(entry);
		if (addToWordsFile) addToWordsFile([entry]);
	}

	return {
		transcript,
		seen,
		conversation: pass.summary,
		words: listWordParagraphs(budget.choose(), past.gaps, folder ? 'stored' : 'printed').join('\n\n') || undefined,
		fitWords: (room, longest) => listWordParagraphs(budget.choose(room, longest), past.gaps, 'restored'),
		agentWords: writeAgentsPart(byAgents),
		keptText: past.keptText,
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
