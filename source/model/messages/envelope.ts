import type {Message} from './message.js';

/** Claude Code swaps hook output of over 10,000 characters for a preview. */
const batchLimit = 8000;

export const messageMark = (message: Message) => `[Forkline message ${message.id}`;

/** The ids of the messages whose marks a prompt holds. */
export const findMarkedIds = (prompt: string) =>
	[...prompt.matchAll(/\[Forkline message (\w{8})/g)].map(([, id = '']) => id);

/** The model takes this for a system notice, so it must say who is speaking. */
export function envelope(message: Message): string {
	if (message.isKept) return `${messageMark(message)} is above, and has had no answer yet.]`;
	return `${messageMark(message)} from ${message.from.name}] ${message.text}`;
}

/** The messages in a notice that woke a session. The user's own are from "the user, at …". */
export function parseEnvelopes(notice: string): {from: string; byUser: boolean; text: string}[] {
	const found = notice.matchAll(/\[Forkline message \w{8} from (session ".*?"|[^\]\n]*)\] (.*)/g);
	return [...found].map(([, from = '', text = '']) => ({from, byUser: from.startsWith('the user, at '), text}));
}

/** As many of the oldest messages as one wake-up can carry; always at least one. */
export function nextBatch(queued: readonly Message[]): Message[] {
	let size = 0;
	return queued.filter((message, index) => {
		size += envelope(message).length + 1;
		return index === 0 || size <= batchLimit;
	});
}
