// A conversation as people read it: what was said and run, by turn, with none of the transcript's boilerplate.

import type {PromptForm, TranscriptEvent} from '../../agents/transcript.js';
import {withoutFirstLine} from '../../model/handoffs/first-line.js';
import {parseEnvelopes, parseSignedPrompt} from '../../model/messages/envelope.js';
import {readComments} from '../../model/reviews.js';
import {withoutColours} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {decideOutcome} from '../checks/outcome.js';
import {clip, clipStart, outcomeWords} from '../format.js';
import type {Redactor} from '../secrets/redact.js';

/** A `message` is from another session. A `summary` is the agent's own, at a compaction. A `teammate` was the user where a shared handoff came from. */
export const roles = ['user', 'assistant', 'command', 'summary', 'message', 'teammate'] as const;

/** How the user's words came, if not as a prompt. The two that start with `agent` are an agent's, and have the role `message`. `shell` is a `command` that the user ran. A `reply` leans on the agent's last words. `restored` is Forkline's, after a `summary`. */
export type Form =
	PromptForm | 'reply' | 'comment' | 'restored' | 'shell' | 'message' | 'notes' | 'agent-notes' | 'agent-prompt';

export type Entry = {
	/** A turn is a prompt and all that follows from it. Turns count from 1; notes belong to none, and have 0. */
	turn: number;
	role: (typeof roles)[number];
	at: number;
	text: string;
	form?: Form;
	/** What the words answer: a question, or a tool that was refused. */
	about?: string;
	/** The teammate's name. */
	by?: string;
	/** The user took it back, so it is no word of theirs and no evidence. */
	takenBack?: boolean;
};

/** An entry, with the session that it is of. */
export type SessionEntry = Entry & {session: {id: string; name: string}};

/** The user's words, and the commands that they ran, which their words may speak of. */
export const isFromUser = ({role, form}: Entry) => role === 'user' || (form === 'shell' && role !== 'teammate');

/** It only repeats the conversation, so it is shown to a reader, and is neither stored nor searched. */
export const isRestored = ({form}: Pick<Entry, 'form'>) => form === 'restored';

type Content = Omit<Entry, 'turn' | 'at'>;
type EventOf<Kind> = Extract<TranscriptEvent, {kind: Kind}>;

const longestCommand = 4000;

/** How many characters of a run's output are kept, from its end. */
const outputEnd = {passed: 300, other: 1500};

function describeCommandEvent(run: EventOf<'command'>): string {
	const decided = decideOutcome(run);
	const kept = decided.outcome === 'passed' ? outputEnd.passed : outputEnd.other;
	const output = clipStart(withoutColours(run.output?.slice(-4 * kept) ?? ''), kept);
	return `$ ${clip(run.command, longestCommand)}\n[${outcomeWords(decided)}]\n${output}`.trimEnd();
}

function readMessages(notice: string): Content[] {
	return parseEnvelopes(notice).map(({from, byUser, text}) =>
		byUser ? {role: 'user', form: 'message', text} : {role: 'message', about: `from ${from}`, text},
	);
}

const noteImages = ({images}: EventOf<'prompt'>) =>
	images ? [`[${count(images, 'image')} came with this. Forkline keeps no images.]`] : [];

function readContents(event: TranscriptEvent): Content[] {
	switch (event.kind) {
		case 'prompt': {
			const signed = parseSignedPrompt(event.text);
			if (signed) return [{role: 'message', form: 'agent-prompt', about: `from ${signed.from}`, text: signed.text}];
			const text = [withoutFirstLine(event.text), ...noteImages(event)].filter(Boolean).join('\n');
			return text.trim() === '' ? [] : [{role: 'user', text, form: event.form, about: event.about}];
		}
		case 'notice':
			return readMessages(event.text);
		case 'reply':
			return [{role: 'assistant', text: event.text}];
		case 'summary':
			return [{role: 'summary', text: event.text.trim() === '' ? 'Its summary cannot be read.' : event.text}];
		case 'restored':
			return [{role: 'summary', form: 'restored', text: event.text}];
		case 'command':
			// A command comes twice, and has its output the second time.
			return event.readOutput
				? [{role: 'command', form: event.byUser ? 'shell' : undefined, text: describeCommandEvent(event)}]
				: [];
		default:
			return [];
	}
}

/** A line that points to a review stands for its comments. */
function withComments(content: Content): Content[] {
	const comments = content.role === 'user' ? readComments(content.text) : undefined;
	return comments?.map(({place, text}) => ({role: 'user', form: 'comment', about: place, text})) ?? [content];
}

const startsTurn = (event: TranscriptEvent) =>
	(event.kind === 'prompt' && !event.withinTurn) || (event.kind === 'notice' && event.startsTurn);

/** Turns the events of one transcript, given in order, into entries. They are not redacted yet. */
export class EntryReader {
	/** One line of a transcript may hold several prompts, which start one turn. */
	private turnOffset = -1;

	/** To go on from the middle of a transcript, give the turn that it had come to. */
	constructor(public turn = 0) {}

	read(event: TranscriptEvent): Entry[] {
		if (event.bySubagent) return [];
		if (startsTurn(event) && event.offset !== this.turnOffset) {
			this.turn++;
			this.turnOffset = event.offset;
		}
		const contents = readContents(event).flatMap(withComments);
		if (contents.length > 0 && this.turn === 0) this.turn = 1;
		const {at, takenBack} = event;
		return contents.map(({role, text, form, about}) => ({turn: this.turn, role, at, text, form, about, takenBack}));
	}
}

/** Each scan has a cost of its own, so entries are redacted in batches of about this many characters. */
const batchSize = 128 * 1024;

export function* inBatches<Item extends Entry>(entries: Iterable<Item>): Generator<Item[]> {
	let batch: Item[] = [];
	let size = 0;
	for (const entry of entries) {
		batch.push(entry);
		size += entry.text.length;
		if (size < batchSize) continue;
		yield batch;
		batch = [];
		size = 0;
	}
	if (batch.length > 0) yield batch;
}

export async function redactEntries<Item extends Entry>(entries: Item[], redactor: Redactor): Promise<Item[]> {
	if (entries.length === 0) return entries;
	const clean = await redactor.cleanAll(entries.flatMap(({text, about = ''}) => [text, about]));
	return entries.map((entry, index) => {
		const [text = '', about] = clean.slice(2 * index, 2 * index + 2);
		const isUnchanged = text === entry.text && about === (entry.about ?? '');
		return isUnchanged ? entry : {...entry, text, about: about || undefined};
	});
}
