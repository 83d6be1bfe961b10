import type {Input} from '../../api/operations.js';
import type {Field} from './field.js';
import type {Row, RowInputs, View} from './rows.js';

/** Something to be done outside the state. The reducer only names it, and effects/perform.ts does it. */
export type Intent =
	| {type: 'quit' | 'suspend' | 'archive-consumed' | 'list-prunable' | 'resume-all' | 'switch-project'}
	| {type: 'new'; name?: string; prompt?: string; args: string[]; worktree?: string}
	| {type: 'attach' | 'resume' | 'diff'; session: string}
	| {type: 'stop'; session: string; wasEnded?: boolean}
	| {type: 'copy'; text: string; what: string}
	| {type: 'remove-worktree'; path: string; agreed?: boolean}
	| {type: 'rename'; session: string; name: string}
	| {type: 'hide'; session: string; hidden: boolean}
	| {type: 'fork'; fork: Input<'fork'>}
	/** Unless the user has `agreed`, a handoff whose verdict is bad is asked about first. */
	| {type: 'open'; handoff: string; again: boolean; agreed?: boolean}
	| {type: 'retry' | 'cancel' | 'draft' | 'view' | 'restore' | 'copy-first-line'; handoff: string}
	| {type: 'edit'; handoff: string; open: boolean}
	| {type: 'archive'; handoffs: string[]; archived: boolean}
	| {type: 'prune'; handoffs: string[]}
	| {type: 'send'; session: string; text: string}
	| {type: 'withdraw'; message: string};

export type IntentNamed<Type extends Intent['type']> = Extract<Intent, {type: Type}>;

export type MenuItem = {label: string; key?: string; patch: StatePatch};

export type Menu = {kind: 'menu'; title: string; lines: string[]; items: MenuItem[]; index: number};

export type Form = {
	kind: 'form';
	title: string;
	/** What the user should know before filling it in. */
	note?: string;
	fields: Field[];
	focus: number;
	/** May throw a ForklineError, which the form then shows. */
	submit: (value: (field: string) => string) => Intent;
	error?: Notice;
};

export type Reader = {kind: 'reader'; title: string; lines: string[]; offset: number};

export type Find = {kind: 'find'; field: Field};

export type Mode = {kind: 'browse' | 'preview'} | Menu | Form | Reader | Find;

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
	hint?: string;
	failed?: boolean;
	undoable?: boolean;
	/** It says why the last key did not apply. */
	isWhyNot?: boolean;
	/** The id of a message, which the notice follows from queued to its receipt. */
	message?: string;
};

export type ScreenState = RowInputs & {
	title: string;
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
	/** The user's own keys, by the name of their binding. */
	keymap: Readonly<Record<string, string[]>>;
	notice?: Notice;
	undo?: Intent;
	/** The verdicts that were asked for, by handoff. */
	verdicts: Readonly<Record<string, {verdict: string; at: number}>>;
	/** A fork whose document is to be edited once its scribe is done. */
	editAfter?: {handoff: string; open: boolean};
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
