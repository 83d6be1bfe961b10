import * as z from 'zod/mini';
import type {Transcript} from '../../agents/transcript.js';
import type {Entry} from '../../documents/conversation/entries.js';
import * as safe from '../../remote/schemas.js';

/** An entry of a conversation, or a handoff's document. In a stored file, each says which session it is of. */
export type Passage = Omit<Entry, 'role'> & {role: Entry['role'] | 'handoff'; session?: string};

/** A file that passages are read from, and the place of its index. */
export type Source = {path: string; indexPath: string} & (
	| {kind: 'transcript'; transcript: Transcript}
	/** A `conversation.md` or `words.md` that Forkline stored. */
	| {kind: 'conversation' | 'words'}
	/** Notes that were given before `notesAfter` belong to earlier documents. */
	| {kind: 'document'; at: number; wordsPath: string; notesAfter: number}
);

/** The start of a turn in a transcript, from which reading can go on. */
export type Bookmark = {
	offset: number;
	/** The number of the turn before. */
	turn: number;
	/** The start of the turn before, which is read again for what it left open, such as a queued prompt. */
	leadIn: {offset: number; at: number};
};

/** Passages that are redacted, indexed and searched together. `progress` is how many bytes have been read. */
export type Block = {passages: Passage[]; bookmark?: Bookmark; progress: number};

/** What a search looks through: the words, and the question or tool that they answer. */
export const searchableText = ({about, text}: Passage) => (about ? `(${about}) ${text}` : text);

export const saidFields = () => ({
	turn: safe.amount,
	at: safe.time,
	text: safe.text,
	takenBack: z.optional(safe.flag),
	role: z.enum(['message', 'handoff', 'summary', 'user', 'command', 'assistant', 'teammate']),
	by: z.optional(safe.line),
});

export function passagesSchema() {
	const form = z.catch(
		z.optional(
			z.enum([
				'message',
				'plan',
				'notes',
				'command',
				'answer',
				'mid-turn',
				'refusal',
				'comment',
				'agent-notes',
				'agent-prompt',
				'shell',
				'reply',
				'restored',
			]),
		),
		undefined,
	);
	return safe.list(
		z.object({...saidFields(), form, about: z.optional(safe.text), session: z.optional(safe.line)}),
		200_000,
	);
}

export const sourceKindSchema = () => z.enum(['transcript', 'conversation', 'words', 'document']);
