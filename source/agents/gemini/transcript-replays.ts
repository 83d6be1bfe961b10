// To compress or to trim its history, Gemini writes what it keeps again under new ids, and then records a change.
import {type Entry, joinText, type Message, readEntries} from './transcript-entry.js';
import {isFromModel} from './transcript-speech.js';

/** A conversation's own first context has a fixed id. A copy of it has a UUID. */
const isCopiedContext = ({id, content}: Message) =>
	id.includes('-') && joinText(content).startsWith('<session_context>');

/** The entries from a byte offset on. A copied prompt gets the type `copy`, and a compression's summary `summary`. */
export function* readOriginalEntries(path: string, from: number): Generator<Entry> {
	let isReplaying = false;
	let wasJustReopened = false;
	// What comes before the first reply is from another conversation, and so repeats nothing.
	let hasReply = from > 0;
	for (const entry of readEntries(path, from)) {
		const message = entry.kind === 'message' ? entry.message : undefined;
		if (message && isFromModel(message)) hasReply = true;
		if (entry.kind === 'change' || (message && isFromModel(message))) isReplaying = false;
		if (entry.kind !== 'message' || entry.message.type !== 'user') {
			yield entry;
		} else if (isReplaying) {
			yield {...entry, message: {...entry.message, type: 'copy'}};
		} else {
			const text = joinText(entry.message.content);
			const startsCompression = wasJustReopened && text.includes('</state_snapshot>');
			isReplaying = startsCompression || (hasReply && isCopiedContext(entry.message));
			const isSummary = startsCompression || text.startsWith('<state_snapshot>');
			// Gemini may join the first prompt to the copy of its context.
			const type = isReplaying ? 'copy' : 'user';
			yield {...entry, message: {...entry.message, type: isSummary ? 'summary' : type}};
		}
		if (entry.kind === 'stamp') continue;
		wasJustReopened = entry.kind === 'reopened';
	}
}
