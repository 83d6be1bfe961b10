import {firstLine} from '../../model/handoffs/first-line.js';
import {textField} from '../state/field.js';
import {type Row, views} from '../state/rows.js';
import {bodyHeight, browse, type ScreenState, type StatePatch} from '../state/state.js';
import {archiveMove, forkForm, handoffMenu, messageForm, newSessionForm, renameForm, statusMenu} from './dialogs.js';
import {copyPath, enter, goTo, nextWaiting, setFold, step, stop, viewAfter} from './handlers.js';

export type Binding = {
	name: string;
	keys: string[];
	help: string;
	/** The command that does the same. */
	command?: string;
	/** Its word in the footer, if it has a place there. */
	footer?: string | ((row: Partial<Row>, state: ScreenState) => string);
	/** It gives nothing where the key does not apply. Two keys show this table itself. */
	act: ((row: Partial<Row>, state: ScreenState) => StatePatch | undefined | false) | 'actions' | 'help';
};

/** The one table of keys. It feeds dispatch, the footer, the actions menu, help and docs/keys.md. */
export const bindings: Binding[] = [
	{
		name: 'enter',
		keys: ['enter'],
		help: 'Attach to the session, or act on the handoff',
		command: 'attach, open, retry',
		footer: ({session}) => (session ? (session.status === 'ended' ? 'resume' : 'attach') : 'open'),
		act: enter,
	},
	{
		name: 'new',
		keys: ['n'],
		help: 'Start a session',
		command: 'new',
		footer: 'new',
		act: (_, {view}) => ({...newSessionForm(), view: view === 'projects' ? view : 'sessions'}),
	},
	{
		name: 'fork',
		keys: ['f'],
		help: 'Fork the session into a handoff',
		command: 'fork',
		footer: 'fork',
		act: ({session}, {agents}) => session && forkForm(session, agents),
	},
	{
		name: 'message',
		keys: ['m'],
		help: 'Send the session one line',
		command: 'send',
		footer: 'message',
		act: ({session}) => session && messageForm(session),
	},
	{
		name: 'archive',
		keys: ['a'],
		help: 'Archive the handoff, or bring it back',
		command: 'archive, unarchive',
		footer: ({handoff}) => (handoff?.archived ? 'unarchive' : 'archive'),
		act: ({handoff}) => handoff && archiveMove(handoff),
	},
	{
		name: 'archiveConsumed',
		keys: ['A'],
		help: 'Archive every consumed handoff',
		command: 'archive --consumed',
		act: () => ({intent: {type: 'archive-consumed'}}),
	},
	{
		name: 'undo',
		keys: ['u'],
		help: 'Undo the last archive or hide',
		command: 'unarchive, hide --undo',
		act: (_, {undo}) => undo && {intent: undo, undo: undefined},
	},
	{
		name: 'prune',
		keys: ['P'],
		help: 'List archived documents, and delete them',
		command: 'prune',
		act: () => ({intent: {type: 'list-prunable'}}),
	},
	{
		name: 'stop',
		keys: ['x'],
		help: 'Stop the session or scribe, or withdraw the message',
		command: 'stop, cancel',
		footer: ({session, message}) => (session ? 'stop' : message ? 'withdraw' : 'cancel'),
		act: stop,
	},
	{
		name: 'resume',
		keys: ['r'],
		help: 'Resume the ended session',
		command: 'resume',
		act: ({session}) => session?.status === 'ended' && {intent: {type: 'resume', session: session.id}},
	},
	{
		name: 'open',
		keys: ['o'],
		help: "Open, retry or edit the row's handoff",
		command: 'open, retry',
		act: ({handoff}) => handoff && handoffMenu(handoff),
	},
	{
		name: 'view',
		keys: ['v'],
		help: "Show the handoff's verdict and document",
		command: 'handoff status, handoff show',
		footer: 'view',
		act: ({handoff}) => handoff?.documentExists && {intent: {type: 'view', handoff: handoff.id}},
	},
	{
		name: 'rename',
		keys: ['e'],
		help: 'Rename the session',
		command: 'rename',
		act: ({session}) => session && renameForm(session),
	},
	{
		name: 'hide',
		keys: ['d'],
		help: 'Hide the session, or show it again',
		command: 'hide',
		act: ({session}) => session && {intent: {type: 'hide', session: session.id, hidden: !session.hidden}},
	},
	{
		name: 'showAll',
		keys: ['.'],
		help: 'Show or leave out what is hidden and archived',
		command: 'list --all, handoffs --all',
		act: (_, {showAll}) => ({showAll: !showAll}),
	},
	{
		name: 'nextWaiting',
		keys: ['w'],
		help: 'Go to the next session that needs you',
		command: 'list --status waiting',
		footer: 'needs you',
		act: nextWaiting,
	},
	{
		name: 'find',
		keys: ['/'],
		help: 'Find by name, goal or branch',
		command: 'list --find',
		footer: 'find',
		act: (_, {filter}) => ({
			mode: {kind: 'find', field: textField('text', 'Find', 'a name, a goal or a branch', filter.text)},
		}),
	},
	{
		name: 'status',
		keys: ['s'],
		help: 'Show only one status',
		command: 'list --status',
		act: (_, {filter}) => statusMenu(filter),
	},
	{
		name: 'hideEnded',
		keys: ['E'],
		help: 'Leave out ended sessions, or show them',
		command: 'list --hide-ended',
		act: (_, {filter}) => ({filter: {...filter, hideEnded: !filter.hideEnded}}),
	},
	{
		name: 'clear',
		keys: ['escape'],
		help: 'Drop the find and the status filter',
		act: (_, {filter}) => ({filter: {hideEnded: filter.hideEnded}}),
	},
	{
		name: 'preview',
		keys: ['p'],
		help: "Fill the screen with the session's preview",
		command: 'preview',
		act: ({session}, {mode}) => (mode.kind === 'preview' ? {mode: browse} : session && {mode: {kind: 'preview'}}),
	},
	{
		name: 'diff',
		keys: ['D'],
		help: "Show the session's changes, committed or not",
		command: 'diff --committed',
		act: ({session}) => session && {intent: {type: 'diff', session: session.id}},
	},
	{name: 'copyPath', keys: ['y'], help: "Copy the document's or the folder's path", command: 'copy', act: copyPath},
	{
		name: 'copyFirstLine',
		keys: ['Y'],
		help: "Copy the handoff's first line",
		command: 'copy --first-line',
		act: ({handoff}) => handoff && {intent: {type: 'copy', text: firstLine(handoff), what: 'the first line'}},
	},
	{
		name: 'resumeAll',
		keys: ['R'],
		help: 'Resume every session that was cut off',
		command: 'resume --all',
		act: () => ({intent: {type: 'resume-all'}}),
	},
	{
		name: 'removeWorktree',
		keys: ['W'],
		help: "Remove the ended session's worktree",
		command: 'worktree remove',
		act: ({session}) => session && {intent: {type: 'remove-worktree', path: session.cwd}},
	},
	{name: 'actions', keys: ['space'], help: 'List what can be done with the row', act: 'actions'},
	{name: 'down', keys: ['j', 'down', 'wheeldown'], help: 'Move down', act: step(() => 1)},
	{name: 'up', keys: ['k', 'up', 'wheelup'], help: 'Move up', act: step(() => -1)},
	{name: 'pageDown', keys: ['pagedown', 'ctrl+d'], help: 'Move a page down', act: step(bodyHeight)},
	{name: 'pageUp', keys: ['pageup', 'ctrl+u'], help: 'Move a page up', act: step(state => -bodyHeight(state))},
	{name: 'first', keys: ['g', 'home'], help: 'Go to the first row', act: (_, state) => goTo(state, 0)},
	{name: 'last', keys: ['G', 'end'], help: 'Go to the last row', act: (_, state) => goTo(state, state.rows.length)},
	{
		name: 'fold',
		keys: ['h', 'left'],
		help: 'Fold its forks, or go to its source',
		act: (row, state) => setFold(row, state, true) ?? {select: row.parent},
	},
	{name: 'unfold', keys: ['l', 'right'], help: 'Unfold its forks', act: (row, state) => setFold(row, state, false)},
	{
		name: 'nextView',
		keys: ['tab'],
		help: 'Go to the next view',
		footer: (_, state) => viewAfter(state, 1),
		act: (_, state) => ({view: viewAfter(state, 1)}),
	},
	{
		name: 'previousView',
		keys: ['shift+tab'],
		help: 'Go to the view before',
		act: (_, state) => ({view: viewAfter(state, -1)}),
	},
	...views.map((view, index) => ({
		name: view,
		keys: [String(index + 1)],
		help: `Go to the ${view}`,
		act: () => ({view}),
	})),
	{name: 'help', keys: ['?'], help: 'Show these keys', footer: 'help', act: 'help'},
	{name: 'suspend', keys: ['ctrl+z'], help: 'Suspend the screen', act: () => ({intent: {type: 'suspend'}})},
	{
		name: 'quit',
		keys: ['q', 'ctrl+c'],
		help: 'Quit; sessions and forks go on',
		footer: 'quit',
		act: () => ({intent: {type: 'quit'}}),
	},
];
