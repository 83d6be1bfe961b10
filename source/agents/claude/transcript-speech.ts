// Tells what the user typed from what Claude Code put in the user's place.
import type {Happening} from '../transcript.js';
import type {Block, Entry} from './transcript-entry.js';

/** The tags and phrases with which Claude Code's own notices start. */
const noticeStart =
	/^(<(local-)?command-|<task-notification|<system-reminder|<bash-|<ide_|\[Request interrupted|Caveat: The messages)/;
const commandName = /<command-name>([^<]*)/;
const commandArguments = /<command-args>([^<]*)/;

function decodeUserText(text: string, entry: Entry): Happening {
	if (entry.isCompactSummary) return {kind: 'summary', text};
	const opening = text.slice(0, 5000).trimStart();
	// A skill or a user's own command starts so. Built-in ones, such as /model, start with their name.
	if (opening.startsWith('<command-message>')) {
		const name = commandName.exec(opening)?.[1] ?? '';
		const args = commandArguments.exec(opening)?.[1] ?? '';
		return {kind: 'prompt', text: `${name} ${args}`};
	}
	if (entry.isMeta || noticeStart.test(opening))
		return {kind: 'notice', text, startsTurn: text.startsWith('<task-notification')};
	return {kind: 'prompt', text};
}

/** The prompt, notice, summary or reply that a block holds, if any. */
export function decodeSpeech({text}: Block, entry: Entry): Happening | undefined {
	if (!text?.trim() || entry.isApiErrorMessage) return undefined;
	return entry.type === 'user' ? decodeUserText(text, entry) : {kind: 'reply', text};
}
