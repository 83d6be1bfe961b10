import {stripVTControlCharacters} from 'node:util';
import type {Comment} from '../../features/review/comment.js';
import type {FileChange} from '../../git/diff.js';

/** What `]` and `}` step to: a turn, a file or a heading, and a hunk. */
export type Stop = 'part' | 'hunk';

/** Some lines of what is read. They are rendered and wrapped only when they come into sight. */
export type Block = {
	/** Its words before rendering. A search passes over a block whose text cannot hold what is sought. */
	text: string;
	/** Printable lines, which may be styled. */
	render: () => string[];
	/** Two columns that are drawn before each row. */
	gutter?: string;
	stop?: Stop;
	/** Says where in the whole it is, such as its turn or its file. */
	label?: string;
	/** Its entry in the reader's `outline`. */
	entry?: number;
	/** Its lines are those of a file's patch, from an index on; or it is a comment on some. */
	patch?: {file: FileChange; first: number};
	comment?: Comment;
	/** Tells it again after more has been loaded around it. */
	key?: string;
};

/** A block with this stop or key, or with one of these in its text as `prepareForSearch` gives it. */
export type Sought = {stop: Stop} | {key: string} | {needles: string[]};

/** A list of blocks, or something like one that holds only a few of them in memory. */
export type Blocks = {
	length: number;
	at(index: number): Block | undefined;
	/** Blocks around an index that can be passed over unread. */
	findStretchWithout?(index: number, sought: Sought): {first: number; end: number} | undefined;
};

/** The blocks from an index on, down or up, less some that are not what is sought. */
export function* walkBlocks(blocks: Blocks, from: number, direction: 1 | -1, sought?: Sought) {
	for (let index = from; index >= 0 && index < blocks.length; index += direction) {
		const stretch = sought && blocks.findStretchWithout?.(index, sought);
		const block = stretch ? undefined : blocks.at(index);
		if (stretch) index = direction > 0 ? stretch.end - 1 : stretch.first;
		if (block) yield {index, block};
	}
}

/** A row on the screen: a block, a line of that block, and a row of that line once it is wrapped. */
export type Position = {block: number; line: number; row: number};

/** `start` is an offset in the line's unstyled text. */
export type Hit = {block: number; line: number; start: number};

/** `terms` are folded, and each is highlighted. `hit` is the one that was last gone to. */
export type Search = {text: string; terms: string[]; hit?: Hit};

/** What a follower loads into the reader. `project` is given if it may be another than the current one. */
export type Source = {project?: string} & (
	| {kind: 'conversation'; session: string; match?: {turn: number; at: number}}
	| {kind: 'document'; handoff: string}
);

export type ConversationSource = Extract<Source, {kind: 'conversation'}>;

export const firstPosition: Position = {block: 0, line: 0, row: 0};

export const lineBlock = (line: string, more?: Partial<Block>): Block => ({
	text: stripVTControlCharacters(line),
	render: () => [line],
	...more,
});

const bold = '\u001b[1m';

/** A block for each line. A line that opens a paragraph in bold is a heading. */
export const linesToBlocks = (lines: string[]): Block[] =>
	lines.map((line, index) => lineBlock(line, {stop: line.startsWith(bold) && !lines[index - 1] ? 'part' : undefined}));
