import type {Fork} from '../../features/fork/fork.js';
import type {Field} from './field.js';
import type {Row, RowInputs, View} from './rows.js';

/** Something for `actions/` to do. The reducer only names it. */
export type Intent =
	| {type: 'quit' | 'suspend' | 'archive-consumed' | 'list-prunable' | 'resume-all' | 'switch-project'}
	| {type: 'new'; name?: string; prompt?: string; args: string[]; worktree?: string}
	| {type: 'attach' | 'resume' | 'stop' | 'diff'; session: string}
	| {type: 'copy'; text: string; what: string}
	| {type: 'remove-worktree'; path: string; agreed?: boolean}
	| {type: 'rename'; session: string; name: string}
	| {type: 'hide'; session: string; hidden: boolean}
	| {type: 'fork'; fork: Fork}
	/** Unless the user has `agreed`, a handoff whose verdict is bad is asked about first. */
	| {type: 'open'; handoff: string; again: boolean; agreed?: boolean}
	| {type: 'retry' | 'cancel' | 'draft' | 'view' | 'restore'; handoff: string}
	| {type: 'edit'; handoff: string; open: boolean}
	| {type: 'archive'; handoffs: string[]; archived: boolean}
	| {type: 'prune'; handoffs: string[]}
	| {type: 'send'; session: string; text: string}
	| {type: 'withdraw'; message: string};

export type MenuItem = {label: string; key?: string; move: StatePatch};

export type Menu = {kind: 'menu'; title: string; lines: string[]; items: MenuItem[]; index: number};

export type Form = {
	kind: 'form';
	title: string;
	fields: Field[];
	focus: number;
	/** May throw a ForklineError, which the form then shows. */
	submit: (value: (field: string) => string) => Intent;
	error?: Notice;
};

export type Reader = {kind: 'reader'; title: string; lines: string[]; offset: number};

export type Find = {kind: 'find'; field: Field};

export type Mode = {kind: 'browse' | 'preview'} | Menu | Form | Reader | Find;

/** What is dear to know of a session, and so is fetched for the selected one alone. */
export type SessionPreview = {session: string; preview?: string[]; dirty?: number; lastReply?: string};

/** With `message`, the notice follows that message from queued to its receipt. */
export type Notice = {text: string; hint?: string; failed?: boolean; undoable?: boolean; message?: string};

export type ScreenState = RowInputs & {
	title: string;
	size: {columns: number; rows: number};
	now: number;
	mode: Mode;
	/** The current view's rows, the selected one and the first in sight; kept in step by `settle`. */
	rows: Row[];
	index: number;
	top: number;
	/** The id selected in each view. It may name a row that is still to appear. */
	selected: Partial<Record<View, string>>;
	glance?: SessionPreview;
	/** The user's own keys, by the name of their binding. */
	keymap: Readonly<Record<string, string[]>>;
	/** The agents that a fork can go to. */
	agents: string[];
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

export const selectedRow = (state: ScreenState): Row | undefined => state.rows[state.index];

/** Rows inside the main panel: all but the header, two borders, the notice and the footer. */
export const bodyHeight = ({size}: Pick<ScreenState, 'size'>) => Math.max(1, size.rows - 5);
