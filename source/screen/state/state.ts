// The screen's state, with the type of each dialog that it can be in.

import type {Match} from '../../features/recall/ranking.js';
import type {WholeRequest} from '../../features/requests/read.js';
import type {Comment} from '../../features/review/comment.js';
import type {Hint} from '../../hints.js';
import type {Output} from '../../operations.js';
import type {Choices} from '../../store/form-choices.js';
import type {ProjectSessions} from '../project/other-projects.js';
import type {Blocks, Position, Search, Source} from '../reader/blocks.js';
import type {Field, ReadValue} from './field.js';
import type {Intent} from './intent.js';
import type {Row, RowInputs, View} from './rows.js';

export type Form = {
	kind: 'form';
	title: string;
	/** What the user should know before filling it in. */
	note?: string;

	fields: Field[];
	/** An index into `fields`, always of one that applies. */
	focus: number;
	/** May throw a ForklineError, which the form then shows. */
	submit: (value: ReadValue) => Intent;
	/** Submitting it uses up the marks. */
	clearsMarks?: boolean;
	/** The session that a key attaches to, in place of the form. */
	attachesTo?: string;
	/** `@` completes a file of this session's folder, or with none of the folder in which sessions start. */
	filesOf?: {session?: string};
	/** Those files, once they have been listed; and which of those that fit is picked. */
	files?: string[];
	pick?: number;
	error?: Notice;
};

type FormsState = {
	marked?: readonly string[];
	/** What was last chosen in the forms of the selected row's project. Only in the Projects view is that one named. */
	remembered?: {project?: string; choices: Choices};
};

/** What came of sending a line to one session: a message that was queued, or the cause of a refusal. */
export type Sending = {to: string; message: string} | {to: string; refusal: string};

/** `opens` says that the handoff's receiver is to start with no further key. */
type Followed = {sendings: Sending[]} | {session: string} | {handoff: string; opens: boolean};

/** `request` says which search this answers. `chosen` is the match under the cursor, if the cursor has left the tree. */
export type Found = SearchReport & {request: string; chosen?: number; failure?: string};

/** `store` tells the match's project from every other. */
export type ProjectMatch = Match & {store: string};

/** `read` is in bytes, and is there once a file that has no index is being read. */
export type SearchReport = {
	matches: ProjectMatch[];
	more: boolean;
	warnings: string[];
	read: {done: number; total: number} | null;
	isDone: boolean;
};

export type Find = {kind: 'find'; field: Field; allProjects?: boolean; found?: Found};

export type Reader = {
	kind: 'reader';
	title: string;
	blocks: Blocks;
	/** The first row in sight. At `end`, the reader stays there as more is added. */
	top: Position | 'end';
	source?: Source;
	/** The files of a diff, for a list beside it. */
	outline?: string[];
	/** In a diff. A range of lines runs from the `anchor` to the cursor. */
	review?: {session: string; changes: Output<'readChanges'>; cursor: Position; anchor?: Position};
	/** How far loading has come, until all is there. */
	loading?: {percent: number};
	/** Where to go once all is there. */
	pending?: 'start' | 'hit';
	search?: Search;
	/** Where the reader stood when the search was last opened. */
	searchedFrom?: Position | 'end';
	/** What leaving leads back to, if not the list. */
	back?: StatePatch;
};

/** A search is being typed, or the text of a comment. */
export type ReaderPrompt = {kind: 'reader-prompt'; field: Field; reader: Reader; comment?: Comment};

/** The modes in which something is read or looked for. */
export type ReadingMode = Reader | ReaderPrompt | Find;

export type RequestDialog = {
	kind: 'request';
	session: string;
	name: string;
	request: WholeRequest;
	/** The answers to the questions before this one. */
	earlier: string[][];
	/** The first row in sight, and how many characters from the start have been on screen. */
	top: number;
	seen: number;
	/** The lines inside the panel at the last frame. */
	panelHeight: number;
	/** The choice under the cursor, and the options that are ticked where several may be chosen. */
	pick?: number;
	ticked: number[];
	/** No key picks anything on a page that is `new`, and Enter takes no pick that has only just `moved`. */
	readiness: 'new' | 'moved' | 'ready';
	/** A reason, or an answer in the user's own words, that is being typed. */
	field?: Field;
};

/** A handoff's rendered document. Its verdict comes a moment later. */
export type DocumentPreview = {
	handoff: string;
	lines: string[];
	verdict?: {word: string; isSafe: boolean; reasons: string[]; lines: string[]};
	failure?: string;
};

/** What is known of the selected session's worktree, and what the forge said of its branch, and when. */
export type PullRequestPreview = Output<'describeWorktree'> & {
	session: string;
	forge?: {answer: Output<'readPullRequest'>; at: number};
};

export type MenuItem = {label: string; key?: string; patch: StatePatch};

/** `back` is what leaving leads to, if not the list. */
export type Menu = {kind: 'menu'; title: string; lines: string[]; items: MenuItem[]; index: number; back?: Mode};

/** While `reaching`, the screen waits to give the terminal to another machine, and then goes back to `from`. */
export type Mode =
	{kind: 'browse'} | {kind: 'preview'} | {kind: 'reaching'; from: Mode} | Menu | Form | ReadingMode | RequestDialog;

/** Facts that are slow to get, and so are fetched only for the selected session. */
export type SessionPreview = {
	session: string;
	screen: string[] | null;
	/** The number of dirty files: `null` outside a repository, and `unknown` if git failed. */
	dirty: number | null | 'unknown';
	lastReply: string | null;
};

/** What is shown above the footer. */
export type Notice = {
	text: string;
	hint?: string | Hint;
	failed?: boolean;
	undoable?: boolean;
	/** It says why the last key did not apply. */
	isWhyNot?: boolean;
	/** What the notice goes on to report, such as a message from queued to its receipt. */
	follows?: Followed;
};

export type ScreenState = RowInputs & {
	title: string;
	/** The sessions that run or want the user in other projects. */
	elsewhere: ProjectSessions[];
	size: {columns: number; rows: number};
	now: number;
	mode: Mode;
	/** The current view's rows, the selected one and the first in sight; the reducer keeps them in step. */
	rows: Row[];
	index: number;
	top: number;
	/** The id selected in each view. It may name a row that is still to appear. */
	selected: Partial<Record<View, string>>;
	preview?: SessionPreview;
	document?: DocumentPreview;
	pullRequest?: PullRequestPreview;
	/** What the forge said before this is out of date. */
	pushedAt?: number;
	/** What the forms keep between two uses, and the sessions that are marked. */
	starting?: FormsState;
	/** The user's own keys, by the name of their binding. */
	keymap: Readonly<Record<string, string[]>>;
	/** This is the first launch, and the plugin is not installed. */
	offersSetup?: boolean;
	notice?: Notice;
	undo?: Intent;
	/** The verdicts that were asked for, by handoff. */
	verdicts: Readonly<Record<string, {verdict: string; at: number}>>;
	/** A fork whose document is to be edited once its scribe is done. */
	editAfter?: {handoff: string; open: boolean; across?: boolean};
};

/** What a key or a finished action leads to: changes to the state, and perhaps an intent. */
export type StatePatch = Partial<ScreenState> & {intent?: Intent; select?: string};

export const browse = {kind: 'browse'} as const;

/** Shows the outcome of an action. With `undo`, the line also names the key that carries that out. */
export const say = (text: string, undo?: Intent): StatePatch =>
	undo ? {notice: {text, undoable: true}, undo} : {notice: {text}};

export const selectedRow = (state: ScreenState): Row | undefined => state.rows[state.index];

/** Rows inside the main panel: all but the header, two borders, the notice and the footer. */
export const bodyHeight = ({size}: Pick<ScreenState, 'size'>) => Math.max(1, size.rows - 5);
