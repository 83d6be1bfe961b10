// How a conversation looks in the reader.
import type {Origin} from '../../features/recall/follow.js';
import type {Passage} from '../../features/recall/source.js';
import {printable, printableLines} from '../../text/printable.js';
import {clock} from '../../text/time.js';
import {breakLongLines, renderDocument} from '../../wording/document.js';
import {styleSpan, type Tone} from '../components/theme.js';
import {type Block, lineBlock} from './reader.js';

/** A longer text is shown as it is, since parsing it would hold up a key. */
const longestMarkdown = 100_000;

const paint = (text: string, tone: Tone) => styleSpan({text, tone});

/** An entry for a command is the command, its outcome in brackets, and the end of its output. */
function renderCommand(lines: string[]): string[] {
	const outcomeAt = lines.findIndex(line => /^\[.*\]$/.test(line));
	return lines.map((line, index) => {
		if (index < outcomeAt) return paint(line, 'busy');
		return paint(line, index === outcomeAt && line.includes('failed') ? 'bad' : 'faint');
	});
}

function renderText({role, text}: Passage): string[] {
	const isMarkdown = (role === 'assistant' || role === 'summary') && text.length <= longestMarkdown;
	if (isMarkdown) return renderDocument(breakLongLines(text));
	const lines = printableLines(breakLongLines(text.trimEnd()));
	return role === 'command' ? renderCommand(lines) : lines;
}

function nameSpeaker({role}: Passage, origin: Origin): {name: string; tone: Tone} {
	if (role === 'user') return {name: 'You', tone: 'accent'};
	if (role === 'message') return {name: 'Message', tone: 'attention'};
	return role === 'summary' ? {name: 'Summary', tone: 'attention'} : {name: origin.speaker, tone: 'good'};
}

const isAgents = (passage?: Passage) => passage?.role === 'assistant' || passage?.role === 'command';

function renderHeading(passage: Passage, origin: Origin, turnLabel: string | undefined): string {
	const {name, tone} = nameSpeaker(passage, origin);
	const form = passage.form ? ` (${printable(passage.form)})` : '';
	const time = passage.at > 0 ? ` · ${clock(passage.at, Date.now())}` : '';
	return (turnLabel ? paint(`${turnLabel} · `, 'strong') : '') + paint(name, tone) + paint(form + time, 'faint');
}

type Setting = {origin: Origin; isNumbered: boolean; before?: Passage};

/** A heading where the turn or the speaker changes, the text, and a blank line. */
export function passageBlocks(passage: Passage, {origin, isNumbered, before}: Setting): Block[] {
	const {turn, role, at, text, about} = passage;
	const label = isNumbered && turn > 0 ? `Turn ${turn}` : undefined;
	const key = `${at} ${role} ${text.length} ${text.slice(0, 20)}`;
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
	const goesOn = !startsTurn && isAgents(passage) && isAgents(before);
	const blocks = [...(before ? [gap] : []), ...(goesOn ? [] : [heading]), body];
	for (const block of blocks) block.label = label;
	return blocks;
}

/** Says so, at the end where the reader opens, if this is only what Forkline stored. */
export function originBlocks({kind, handoff}: Origin): Block[] {
	if (!handoff) return [];
	const kept = kind === 'words' ? 'only your own words, as' : 'the conversation as';
	const note = `The transcript is gone. This is ${kept} stored with the handoff ${handoff}; anything said later is missing.`;
	return [lineBlock(''), lineBlock(paint(printable(note), 'attention'))];
}
