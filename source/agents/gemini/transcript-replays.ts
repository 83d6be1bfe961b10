// To compress or to trim its history, Gemini writes what it keeps again under new ids, and then records a change.
import {type Entry, joinText, type Message, readEntries} from './transcript-entry.js';
import {isFromModel} from './transcript-speech.js';

/** A conversation's own first context has a fixed id. A copy of it has a UUID. */
const isCopiedContext = ({id, content}: Message) =>
	id.includes('-') && joinText(content).startsWith('<session_context>');

/** The entries from a byte offset on, without those copies. A compression's summary gets the type `summary`. */
export function* readOriginalEntries(path: string, from: number): Generator<Entry> {
	let isReplaying = false;
	let wasJustReopened = false;
	for (const entry of readEntries(path, from)) {
		const message = entry.kind === 'message' ? entry.message : undefined;
		if (entry.kind === 'change' || (message && isFromModel(message))) isReplaying = false;
		if (entry.kind !== 'message' || entry.message.type !== 'user') {
			yield entry;
		} else if (!isReplaying) {
			const text = joinText(entry.message.content);
			const startsCompression = wasJustReopened && text.includes('</state_snapshot>');
			isReplaying = startsCompression || isCopiedContext(entry.message);
			const isSummary = startsCompression || text.startsWith('<state_snapshot>');
			yield isSummary ? {...entry, message: {...entry.message, type: 'summary'}} : entry;
		}
		wasJustReopened = entry.kind === 'reopened';
	}
}
