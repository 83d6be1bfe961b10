// How a conversation looks in the reader.

import {breakLongLines, renderDocument} from '../../features/handoffs/render.js';
import type {ConversationOrigin} from '../../features/recall/follow.js';
import type {Passage} from '../../features/recall/source.js';
import {printable, printableLines} from '../../text/printable.js';
import {clock} from '../../text/time.js';
import {styleSpan, type Tone} from '../components/theme.js';
import {type Block, lineBlock} from './blocks.js';

/** A longer text is shown as it is, since parsing it would hold up a key. */
const longestMarkdown = 100_000;

/** A passage, or the piece of a very long one that has this `index`. */
export type Part = Passage & {index?: number};

/** What a heading depends on in the passage before it. */
export type Speech = Pick<Passage, 'turn' | 'role' | 'form' | 'takenBack'>;

/** Cuts between lines, so that coming to a very long passage renders only a little of it. */
export function cutPassage(passage: Passage): Part[] {
	if (passage.text.length <= longestMarkdown) return [passage];
	const text = breakLongLines(passage.text.trimEnd());
	const parts: Part[] = [];
	for (let start = 0; start < text.length; ) {
		const lineEnd = text.indexOf('\n', start + longestMarkdown);
		const end = lineEnd < 0 ? text.length : lineEnd;
		parts.push({...passage, text: text.slice(start, end), index: parts.length});
		start = end + 1;
	}
	return parts;
}

const paint = (text: string, tone: Tone) => styleSpan({text, tone});

/** An entry for a command is the command, its outcome in brackets, and the end of its output. */
function renderCommand(lines: string[]): string[] {
	const outcomeAt = lines.findIndex(line => /^\[.*\]$/.test(line));
	return lines.map((line, index) => {
		if (index < outcomeAt) return paint(line, 'busy');
		return paint(line, index === outcomeAt && line.includes('failed') ? 'bad' : 'faint');
	});
}

function renderText({role, text, index}: Part): string[] {
	if (index !== undefined) return printableLines(text);
	if (role === 'assistant' || role === 'summary') return renderDocument(breakLongLines(text));
	const lines = printableLines(breakLongLines(text.trimEnd()));
	return role === 'command' ? renderCommand(lines) : lines;
}

function nameSpeaker({role, form, by}: Passage, origin: ConversationOrigin): {name: string; tone: Tone} {
	if (by) return {name: printable(by), tone: 'attention'};
	if (role === 'user' || form === 'shell') return {name: 'You', tone: 'accent'};
	if (role === 'message') return {name: 'Message', tone: 'attention'};
	if (role !== 'summary') return {name: origin.speaker, tone: 'good'};
	return {name: form === 'restored' ? 'Forkline' : 'Compaction', tone: 'attention'};
}

const isAgents = (said?: Speech) => said?.role === 'assistant' || (said?.role === 'command' && said.form !== 'shell');

function renderHeading(passage: Passage, origin: ConversationOrigin, turnLabel: string | undefined): string {
	const {name, tone} = nameSpeaker(passage, origin);
	const form = passage.form ? ` (${printable(passage.form)})` : '';
	const time = passage.at > 0 ? ` · ${clock(passage.at, Date.now())}` : '';
	const mark = passage.takenBack ? paint(' · taken back', 'attention') : '';
	return (turnLabel ? paint(`${turnLabel} · `, 'strong') : '') + paint(name, tone) + paint(form + time, 'faint') + mark;
}

type Setting = {origin: ConversationOrigin; isNumbered: boolean; before?: Speech};

/** The key of the block that has its text. */
export const keyOf = ({at, role, text, index = 0}: Part) =>
	`${at} ${role} ${index} ${text.length} ${text.slice(0, 20)}`;

/** A heading where the turn or the speaker changes, the text, and a blank line. */
function partBlocks(passage: Part, {origin, isNumbered, before}: Setting): Block[] {
	const {turn, text, index} = passage;
	const about = index ? undefined : passage.about;
	const label = isNumbered && turn > 0 ? `Turn ${turn}` : undefined;
	const key = keyOf(passage);
	const startsTurn = before?.turn !== turn;
	const heading: Block = {
		text: '',
		render: () => [renderHeading(passage, origin, startsTurn ? label : undefined)],
		stop: startsTurn ? 'part' : undefined,
		key: `heading ${key}`,
	};
	const question = about ? [paint(printable(about.slice(0, 2000)), 'faint')] : [];
	const body: Block = {
		text: `${about ?? ''} ${text}`,
		render: () => [...question, ...renderText(passage)],
		gutter: isAgents(passage) ? '  ' : paint('│ ', nameSpeaker(passage, origin).tone),
		key,
	};
	const gap: Block = {text: '', render: () => [''], key: `gap ${key}`};
	const goesOn = !startsTurn && isAgents(passage) && isAgents(before) && !passage.takenBack === !before?.takenBack;
	const blocks = index ? [body] : [...(before ? [gap] : []), ...(goesOn ? [] : [heading]), body];
	for (const block of blocks) block.label = label;
	return blocks;
}

export const partsToBlocks = (parts: Part[], setting: Setting) =>
	parts.flatMap((part, index) => partBlocks(part, {...setting, before: parts[index - 1] ?? setting.before}));

/** Says so, at the end where the reader opens, if this is only what Forkline stored. */
export function originBlocks({kind, handoff}: ConversationOrigin): Block[] {
	if (!handoff) return [];
	const kept = kind === 'words' ? 'only your own words, as' : 'the conversation as';
	const note = `The transcript is gone. This is ${kept} stored with the handoff ${handoff}; anything said later is missing.`;
	return [lineBlock(''), lineBlock(paint(printable(note), 'attention'))];
}
