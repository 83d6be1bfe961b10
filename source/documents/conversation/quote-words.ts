// How the user's words stand in a document.
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {fence} from '../write/markup.js';
import {clip, clipStart} from '../write/spelling.js';
import type {Form, SessionEntry} from './entries.js';

const formWords: Record<Form, string> = {
	'mid-turn': 'typed during the turn',
	refusal: 'with a refusal',
	answer: 'an answer',
	plan: 'a plan that the user approved',
	command: 'a slash command',
	shell: "a shell command that the user ran. What it printed is not the user's words",
	message: 'sent as a message',
	notes: 'Given with a handoff',
	'agent-notes': "Passed with a handoff by the agent. These are the agent's words, not the user's own",
	'agent-prompt': "a prompt that an agent gave. These are the agent's words, not the user's own",
};

const longestAbout = 200;

function label({turn, form, about}: SessionEntry): string {
	const parts = turn > 0 ? [`Turn ${turn}`] : [];
	if (form) parts.push(formWords[form] ?? form);
	const context = about ? ` (${printable(clip(about, longestAbout)).replace(/[<`]/g, '\\$&')})` : '';
	return `${parts.join(', ')}${context}:`;
}

/** A fence keeps several lines exactly as they are, and keeps a heading or a marker in them from being one. */
const quoteExactly = (text: string) => (/[\r\n]|<!--/.test(text) ? fence(text) : `> ${text}`);

/** The start and the end of a text, in about `bytes` bytes, with the size of the gap between them. */
export function shorten(text: string, bytes: number): string {
	const size = Buffer.byteLength(text);
	if (size <= bytes) return text;
	const characters = Math.floor((bytes * text.length) / size);
	const start = clip(text, Math.floor((characters * 2) / 3));
	const end = clipStart(text, Math.floor(characters / 3));
	const gap = count(text.length - start.length - end.length, 'character');
	return `${start}\n[Forkline left out about ${gap} here]\n${end}`;
}

export const quoteEntry = (entry: SessionEntry, text = entry.text) => `${label(entry)}\n${quoteExactly(text)}`;

/** Turn numbers in few words, such as "turns 1–4, 7 of checkout". Each range is from one session. */
export type TurnRange = {session: SessionEntry['session']; first: number; last: number};

export function describeTurns({session, first, last}: TurnRange): string {
	if (last === 0) return 'notes given with a handoff';
	const turns = first === last ? `turn ${first}` : `turns ${first}–${last}`;
	return `${turns} of ${describeSession(session)}`;
}

export const describeSession = ({id, name}: SessionEntry['session']) =>
	`${JSON.stringify(printable(name)).replace(/[<`]/g, '\\$&')} (${id})`;
