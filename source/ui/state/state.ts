import type {ProjectSessions} from '../../api/watch-others.js';
import type {Followed, Form, StartingState} from './form.js';
import type {ReadingIntent} from './intents/reading.js';
import type {RequestIntent} from './intents/requests.js';
import type {Route, StartingIntent} from './intents/starting.js';
import type {WorktreeIntent} from './intents/worktrees.js';
import type {DocumentPreview, ReadingMode} from './reader.js';
import type {RequestDialog} from './request.js';
import type {Row, RowInputs, View} from './rows.js';
import type {PullRequestPreview} from './worktree.js';

/** Something to be done outside the state. The reducer only names it, and effects/perform.ts does it. */
export type Intent =
	| StartingIntent
	| ReadingIntent
	| WorktreeIntent
	| RequestIntent
	| {type: 'quit' | 'suspend' | 'archive-consumed' | 'list-prunable' | 'resume-all'}
	/** With no `project`, it is the selected row's. `session` is then selected there. */
	| {type: 'switch-project'; project?: string; session?: string}
	| {type: 'attach' | 'resume'; session: string}
	| {type: 'stop'; session: string; wasEnded?: boolean}
	| {type: 'copy'; text: string; what: string}
	| {type: 'rename'; session: string; name: string}
	| {type: 'hide'; session: string; hidden: boolean}
	/** Once the user has agreed, it has the `handoffs` that were listed. */
	| {type: 'forget'; session: string; handoffs?: string[]}

	/** Unless the user has `agreed`, a handoff whose verdict is bad is asked about first. */
	| {type: 'open'; handoff: string; again: boolean; agreed?: boolean}
	| {type: 'retry' | 'cancel' | 'restore' | 'copy-first-line'; handoff: string}
	/** With `across`, the document then goes on its way to another machine. */
	| {type: 'draft'; handoff: string; across?: boolean}
	| {type: 'edit'; handoff: string; open: boolean; across?: boolean}
	/** Takes a handoff to another machine. With no `route`, it goes on along the one that it has. */
	| {type: 'carry'; handoff: string; route?: Route; open?: boolean}
	| {type: 'archive'; handoffs: string[]; archived: boolean}
	| {type: 'prune'; handoffs: string[]}
	| {type: 'withdraw'; message: string};

export type IntentNamed<Type extends Intent['type']> = Extract<Intent, {type: Type}>;

export type MenuItem = {label: string; key?: string; patch: StatePatch};

export type Menu = {kind: 'menu'; title: string; lines: string[]; items: MenuItem[]; index: number};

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
	hint?: string;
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
	/** What the forms keep between two uses, and the sessions that are marked. */
	starting?: StartingState;
	/** The user's own keys, by the name of their binding. */
	keymap: Readonly<Record<string, string[]>>;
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
