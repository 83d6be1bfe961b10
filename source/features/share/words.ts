// Whose words a shared handoff holds: only those that its document quotes leave, and they arrive under their speaker's name.
import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {inBatches, isFromUser, type SessionEntry} from '../../documents/conversation/entries.js';
import {readEntryFile, startEntryFile} from '../../documents/conversation/entry-file.js';
import {
	introduceTeammate,
	quoteEntry,
	quoteExactly,
	userIntroduction,
} from '../../documents/conversation/user-words.js';
import {copyPath, keptGenerations, listEarlierConversations} from '../../documents/generations.js';
import {parseOutline} from '../../documents/parse/outline.js';
import {readDocument} from '../../documents/parse/read.js';
import {conversationPath, wordsPath} from '../../model/handoffs/folder.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {tryStat, writeWhole} from '../../system/files.js';
import {documentName} from '../carry/manifest.js';
import {cleanName} from './format.js';

const readEntries = (path: string) => (tryStat(path) ? readEntryFile(path) : []);

function rewriteEntries(path: string, change: (entry: SessionEntry) => SessionEntry | []): void {
	const add = startEntryFile(`${path}.tmp`, 'What was said before the handoff was shared');
	for (const batch of inBatches(readEntries(path))) add(batch.flatMap(change));
	renameSync(`${path}.tmp`, path);
}

/** An editor may change how lines end. */
const trimLines = (text: string) =>
	text
		.split(/\r\n?|\n/)
		.map(line => line.trimEnd())
		.join('\n');

/** So what the user has cut from the document does not leave beside it. A long text goes as the document has it. */
export function keepQuotedWords(document: string): void {
	const text = trimLines(readDocument(document));
	const lines = text.split('\n');
	const fenced = parseOutline(text).flatMap(({own, kind, start, end}) =>
		own && kind === 'code' ? lines.slice(start + 1, end - 1).join('\n') : [],
	);
	function findQuoted({text: said}: SessionEntry): string | undefined {
		if (text.includes(`\n${trimLines(quoteExactly(said))}\n`)) return said;
		const start = trimLines(said).slice(0, 100);
		const index = start.length < 100 ? -1 : fenced.findIndex(each => each.startsWith(start));
		return index < 0 ? undefined : fenced.splice(index, 1)[0];
	}
	rewriteEntries(wordsPath(document), entry => {
		const quoted = findQuoted(entry);
		if (quoted === undefined) return [];
		const kept = {...entry, text: quoted};
		return text.includes(trimLines(quoteEntry(kept))) ? kept : {...kept, about: undefined};
	});
}

const identify = ({at, text}: SessionEntry) => `${at} ${text}`;

/** The user's own words in the handoffs that they have shared from here. */
function readOwnWords(project: Project): Map<string, SessionEntry> {
	const shared = Object.values(readJournal(project).handoffs).filter(({shares}) => shares);
	const copies = shared.flatMap(handoff =>
		keptGenerations(project, handoff).map(each => copyPath(project, handoff, each)),
	);
	const words = copies.flatMap(copy => [...readEntries(wordsPath(copy))].filter(isFromUser));
	return new Map(words.map(entry => [identify(entry), entry]));
}

/** In the text of a document, no heading is left that says "From the user". */
export function putUnderName(text: string, sender: string): string {
	const lines = text.split('\n');
	const [heading, , sentence] = userIntroduction.split('\n');
	for (const {kind, quoted, start, end, text: title} of parseOutline(text).toReversed()) {
		if (kind !== 'heading' || quoted || !/^\W*from\W+the\W+user\b/i.test(title)) continue;
		const isUsual = lines[start] === heading && lines[start + 2] === sentence;
		lines.splice(start, isUsual ? 3 : end - start, introduceTeammate(sender));
	}
	return lines.join('\n');
}

/** A name is only a claim. So words are the user's again only where this store has them too, and then as it has them. */
export function attributeWords(project: Project, folder: string, sender: string): void {
	const document = join(folder, documentName);
	const own = readOwnWords(project);
	function attribute(entry: SessionEntry): SessionEntry {
		if (entry.role !== 'teammate' && !isFromUser(entry)) return {...entry, by: undefined};
		const by = entry.role === 'teammate' ? cleanName(entry.by ?? '') : sender;
		return own.get(identify(entry)) ?? {...entry, role: 'teammate', by};
	}
	const conversations = [conversationPath(document), ...listEarlierConversations(document)].filter(tryStat);
	// With no file of words, the handoff's goal would be taken for the user's.
	for (const path of [wordsPath(document), ...conversations]) rewriteEntries(path, attribute);
	writeWhole(document, putUnderName(readDocument(document), sender), {durable: true});
}
